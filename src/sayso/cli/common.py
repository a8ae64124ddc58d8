"""Options that several commands share, and the one way to see a run through."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from sayso.cli.output import echo, echo_record
from sayso.model.record import Record

F = TypeVar("F", bound=Callable[..., Any])
Option = Callable[[F], F]

SECONDS = click.FloatRange(0, min_open=True)


def together(*options: Option[Any]) -> Option[Any]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


run_argument = click.argument("run", default="last")
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document and nothing else."
)
worktree_option = click.option("--worktree", is_flag=True, help="Work in a tree and branch of the run's own.")
background_option = click.option("--background", is_flag=True, help="Return at once; the run goes on.")
accept_option = click.option(
    "--accept", type=click.Choice(["unproven"]), multiple=True, help="Exit 0 on this verdict too."
)
timeout_option = click.option("--timeout", type=SECONDS, metavar="SECONDS", help="For each turn (3600).")
agent_options = together(
    click.option("--harness", metavar="NAME", help="The agent: codex, claude, or one from the config."),
    click.option("--model", help="The model, as the agent names it."),
    click.option("--effort", help="The reasoning effort, as the agent names it."),
    timeout_option,
)
challenger_option = click.option("--challenger", metavar="NAME", help="The harness that challenges the work.")
check_options = together(
    click.option(
        "--check", "checks", metavar="CMD", multiple=True, help="A check that must pass; repeatable."
    ),
    click.option(
        "--hidden-check", "hidden_checks", metavar="CMD", multiple=True, help="One that the agent never sees."
    ),
    click.option(
        "--suite/--no-suite",
        default=True,
        help="Whether the project's own test command guards beside the named checks (it does).",
    ),
    click.option(
        "--check-timeout",
        type=SECONDS,
        metavar="SECONDS",
        help="For each check (1800, or three times what it took before if that is more).",
    ),
    click.option(
        "--challenge/--no-challenge",
        default=None,
        help="Have a second agent try to break the work with tests (on when codex or claude does the work).",
    ),
    challenger_option,
)


def conclude(act: Callable[..., Record], as_json: bool, **options: Any) -> int:
    """Call an API function that launches a run, show its progress and result, and give the exit code.

    At a terminal, questions are asked on the spot.
    """
    from sayso.cli.live import ask, progress

    with progress() as watcher:
        record = act(watcher=watcher, **options)
    while record.question and not as_json and sys.stdin.isatty() and sys.stderr.isatty():
        if (answered := ask(record)) is None:
            break
        record = answered
    if as_json and record.verdict == "tree-changed":
        echo("WORKING_TREE_CHANGED", err=True)
    echo_record(record, as_json)
    return record.exit_code
