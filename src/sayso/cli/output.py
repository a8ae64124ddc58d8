"""The one way to print a result."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import click
import msgspec

from sayso.model.record import Record
from sayso.views import terminal

T = TypeVar("T")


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
