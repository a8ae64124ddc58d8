"""Options that several commands share, and the one way to print a run."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import click
import msgspec

from sayso.model.record import Record
from sayso.views import terminal

T = TypeVar("T")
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
check_options = together(
    click.option(
        "--check", "checks", metavar="CMD", multiple=True, help="A check that must pass; repeatable."
    ),
    click.option(
        "--hidden-check", "hidden_checks", metavar="CMD", multiple=True, help="One that the agent never sees."
    ),
    click.option(
        "--check-timeout",
        type=SECONDS,
        metavar="SECONDS",
        help="For each check (1800, or three times what it took before if that is more).",
    ),
)


def echo(text: str, err: bool = False) -> None:
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def echo_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def echo_result(value: T, as_json: bool, render: Callable[[T], str], when_empty: str = "") -> None:
    """A command's result: its JSON, or its words. Where there are none, a remark goes to stderr."""
    if as_json:
        echo_json(value)
    else:
        text = render(value)
        echo(text or when_empty, err=not text)


def echo_record(record: Record, as_json: bool) -> None:
    with suppress(BrokenPipeError):  # after `| head -1`, the exit code is still the verdict's
        echo_result(record, as_json, terminal.summary)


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
