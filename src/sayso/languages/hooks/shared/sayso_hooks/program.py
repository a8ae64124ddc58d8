"""Running a wrapped program, and passing its output on."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Sequence
from typing import IO

_LINE_LIMIT = 1 << 20


def lines(stream: IO[bytes] | None) -> Iterator[bytes]:
    """A very long line comes in pieces."""
    while stream and (line := stream.readline(_LINE_LIMIT)):
        yield line


def show(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def ask(argv: Sequence[str]) -> str:
    """What a side question to the program prints, whether or not it succeeds."""
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def source(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
