"""Finding the file and line of a test whose report names only its class."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sayso import languages
from sayso.languages import files
from sayso.languages.contexts import Location
from sayso.parsing import data


class ByClassName:
    """`org.shop.CartTest$Empty::total` is in `CartTest.*`: of several, in the one under `org/shop`."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for entry in files.project_files(self._root):
            if languages.of(entry.name):
                stem = os.path.splitext(entry.name)[0]
                paths.setdefault(stem, []).append(os.path.relpath(entry.path, self._root))
        return paths

    def place(self, tests: Sequence[Location]) -> list[Location]:
        """Give a file to those that have none."""
        placed = []
        for test in tests:
            if not test.path and (path := _file_of(test.name.partition("::")[0], self._by_stem)):
                test = test._replace(path=path, line=test.line or line_of(test.name, path, self._root))
            placed.append(test)
        return placed


def _file_of(class_name: str, by_stem: dict[str, list[str]]) -> str | None:
    parts = re.split(r"[.$\\/]", class_name)
    while parts and parts[-1] not in by_stem:
        parts.pop()
    candidates = by_stem[parts[-1]] if parts else []
    if len(candidates) > 1:
        candidates = [path for path in candidates if f"/{'/'.join(parts)}." in f"/{path}"]
    return candidates[0] if len(candidates) == 1 else None


def line_of(name: str, path: str, root: Path) -> int | None:
    """Where the file defines the one test that has the last part of this name."""
    source = languages.parse(path, data.read(root / path)) if languages.is_source(path) else None
    if source is None:
        return None
    named = [test for test in source.tests if test.name[-1] == name.rpartition("::")[2]]
    return named[0].node.range().start.line + 1 if len(named) == 1 else None
