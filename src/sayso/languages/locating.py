"""Finding the file and line of a test whose report names only its class."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from sayso import languages
from sayso.languages import files
from sayso.languages.contexts import Location
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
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


def files_of_tests(root: Path, globs: Sequence[str]) -> Iterator[Source]:
    """The project's own files that match one of the globs and hold tests."""
    is_foreign: dict[Path, bool] = {}
    for entry in files.project_files(root):
        path, folder = os.path.relpath(entry.path, root), Path(entry.path).parent
        if not files.matches(path, globs):
            continue
        if folder not in is_foreign:
            is_foreign[folder] = files.is_vendored(folder, root)
        source = None if is_foreign[folder] else languages.parse(path, data.read(root / path))
        if source and source.tests:
            yield source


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
    if len(named) != 1:
        return None
    return nodes.line(named[0].node.field("name") or named[0].node)
