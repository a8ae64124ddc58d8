"""The terminal while a run goes on: the live line, and questions asked on the spot."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from sayso.cli.common import echo
from sayso.model.agent import Usage
from sayso.model.errors import UsageError
from sayso.model.record import Record
from sayso.runs.run import Progress, Watcher
from sayso.views.text import duration, one_line, plain, tokens


@contextmanager
def progress() -> Iterator[Watcher]:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield _print_lasting
        return

    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    console = Console(stderr=True)
    spinner, started = Spinner("dots"), time.monotonic()
    latest = Progress("starting", Usage(), lasting=False)

    def line() -> Spinner:
        facts = f"{duration(time.monotonic() - started)} · {tokens(latest.usage)}  "
        spinner.text = Text.assemble(
            (facts, "dim"), one_line(latest.text, max(10, console.width - len(facts) - 3))
        )
        return spinner

    def watch(update: Progress) -> None:
        nonlocal latest
        if update.lasting:
            console.print(Text(plain(update.text)), soft_wrap=True)
        else:
            latest = update

    with Live(get_renderable=line, console=console, transient=True, redirect_stdout=False):
        yield watch


def _print_lasting(update: Progress) -> None:
    if update.lasting:
        with suppress(OSError):  # a closed terminal must not end the run
            echo(plain(update.text), err=True)


def ask(record: Record) -> Record | None:
    """Put the run's question, and go on with the answer. None leaves it in the inbox."""
    from sayso.api.records import diff
    from sayso.api.replying import reply
    from sayso.views.terminal import dim, question_lines

    assert record.question
    echo("\n".join(["", *question_lines(record.question)]), err=True)
    echo(
        dim("`diff` shows the change so far, `abort` ends the run, Ctrl-C leaves it in the inbox."), err=True
    )
    while True:
        try:
            text = click.prompt("", prompt_suffix="> ", err=True)
            if text.strip() == "diff":
                echo(plain(diff(record.id).decode(errors="replace")) or "(no change yet)", err=True)
                continue
            with progress() as watcher:
                return reply(record.id, text, watcher=watcher)
        except click.Abort:
            return None
        except UsageError as error:
            echo(plain(str(error)), err=True)
