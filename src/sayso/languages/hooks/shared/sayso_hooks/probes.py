"""Tracing compiled code: a probe before each wanted statement makes an empty file when it first runs."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress

from . import FOLDER, report


class Probes:
    """For the files with this ending, in the folder that the runner was started in."""

    def __init__(self, ending: str) -> None:
        here = os.getcwd() + os.sep
        self.points = {}
        for path, points in report.traced(ending).items():
            if path.startswith(here) and not os.path.islink(path):
                self.points[path] = points
        self.folder = tempfile.mkdtemp(prefix="probes-", dir=FOLDER)

    def marks(self, path: str) -> str:
        """A probe's file is named by this and its line."""
        return os.path.join(self.folder, f"{list(self.points).index(path)}-")

    def text(self, path: str, probe: Callable[[int], str]) -> str:
        """The file with `probe(line)` before each statement. Every line keeps its number."""
        with open(path, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            lines = file.read().split("\n")
        for line, column, *_ in self.points[path]:
            with suppress(IndexError):  # an earlier step of the check may have rewritten it
                lines[line - 1] = lines[line - 1][:column] + probe(line) + lines[line - 1][column:]
        return "\n".join(lines)

    def write_events(self) -> None:
        events = report.Report()
        for path, points in self.points.items():
            lines = [line for line, *_ in points if os.path.exists(f"{self.marks(path)}{line}")]
            events.write("ran", path=path, lines=lines)


def write(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        file.write(text)
