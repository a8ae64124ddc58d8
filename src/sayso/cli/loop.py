"""`sayso loop`: from a labelled issue to a pull request."""

import os

import click

from sayso import process
from sayso.api import loop as api
from sayso.cli.common import SECONDS, echo, echo_json, json_option
from sayso.cli.live import progress
from sayso.model.record import Record
from sayso.views.text import one_line

issue_argument = click.argument("issue")


@click.group()
def loop() -> None:
    """Take labelled GitHub issues to pull requests, behind human gates.

    ISSUE is 12, owner/name#12, or the issue's address.
    """


@loop.command()
@click.option("--interval", type=SECONDS, default=api.INTERVAL, metavar="SECONDS", help="Between polls (30).")
@click.option("--jobs", type=click.IntRange(1), default=api.JOBS, metavar="N", help="Items at once (2).")
def serve(interval: float, jobs: int) -> None:
    """Poll until stopped. Stopping it loses nothing."""
    api.loop_serve(interval=interval, jobs=jobs, watcher=lambda update: echo(update.text, err=True))


@loop.command()
@json_option
def once(as_json: bool) -> None:
    """Poll once, and advance each item until it waits or ends."""
    with progress() as watcher:
        moved = api.loop_once(watcher=watcher)
    _show_all(moved, as_json, "Nothing to do.")


@loop.command()
@issue_argument
@click.option("--harness", metavar="NAME", help="The agent to tick in the checklist.")
@click.option("--model", help="The model to tick.")
@click.option("--effort", help="The effort to tick.")
@json_option
def start(issue: str, harness: str | None, model: str | None, effort: str | None, as_json: bool) -> None:
    """Start a labelled issue. It waits at its checklist."""
    with progress() as watcher:
        record = api.loop_start(issue, harness=harness, model=model, effort=effort, watcher=watcher)
    _show(record, as_json)


@loop.command()
@click.argument("issue", required=False)
@json_option
def status(issue: str | None, as_json: bool) -> None:
    """Show where each item stands."""
    _show_all(api.loop_status(issue), as_json, "No items yet. Label an issue, then run `sayso loop once`.")


@loop.command()
@issue_argument
@json_option
def stop(issue: str, as_json: bool) -> None:
    """End an item. Its worktree and pull request stay."""
    _show(api.loop_stop(issue), as_json)


@loop.command()
@issue_argument
def attach(issue: str) -> None:
    """Join the tmux session that hosts an item's agent."""
    process.become(
        api.loop_attach(issue), {name: value for name, value in os.environ.items() if name != "TMUX"}
    )


def _show_all(records: list[Record], as_json: bool, when_empty: str) -> None:
    if as_json:
        echo_json(records)
    else:
        echo("\n".join(map(_describe, records)) or when_empty, err=not records)


def _show(record: Record, as_json: bool) -> None:
    if as_json:
        echo_json(record)
    else:
        echo(_describe(record))


def _describe(record: Record) -> str:
    item, question = record.item, record.question
    assert item
    title = record.title.partition(" ")[2]
    head = f"{item.name}  {record.standing}  {item.phase}  {one_line(title, 60)}  ({record.id})"
    details = [
        question and f"{question.text} {question.context}",
        item.dialog and f"A dialog waits for you (`sayso loop attach {item.name}`): {item.dialog}",
        record.error,
        item.pull_url if record.final else None,
    ]
    return "\n".join([head, *(f"  {one_line(line)}" for line in details if line)])
