"""Grouping JavaScript tests whose titles were filled in from one template, as `test.each` does."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

_LANGUAGES = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}
_SLOT = re.compile(r"%[sdifjopO#$%]|\$\{[^}]*\}|\$[\w#.]+")
_SIZE_LIMIT = 1 << 21


class _Template(NamedTuple):
    text: str
    pieces: list[str]  # what stands between its slots

    def fits(self, title: str) -> bool:
        position = 0
        for piece in self.pieces:
            if (position := title.find(piece, position)) < 0:
                return False
            position += len(piece)
        return title.startswith(self.pieces[0]) and title.endswith(self.pieces[-1])


def _templates(file: Path) -> Iterator[tuple[range, _Template]]:
    readable = os.path.isfile(file) and os.access(file, os.R_OK) and file.stat().st_size < _SIZE_LIMIT
    source = file.read_text(errors="replace") if readable else ""
    if not any(sign in source for sign in (".each", ".for", "${")):
        return
    from ast_grep_py import SgRoot

    tree = SgRoot(source, _LANGUAGES.get(file.suffix, "javascript")).root()
    for call in tree.find_all(kind="call_expression"):
        callee, arguments = call.field("function"), call.field("arguments")
        title = arguments.child(1) if arguments else None
        if callee and title and title.kind() in ("string", "template_string"):
            text = title.text()[1:-1]
            if re.match(r"[fx]?(test|it|specify)\b", callee.text()) and _SLOT.search(text):
                lines = range(call.range().start.line + 1, call.range().end.line + 2)
                yield lines, _Template(text, _SLOT.split(text))


class Titles:
    def __init__(self, root: Path) -> None:
        self._by_line = cache(self._index)
        self._root = root

    def _index(self, path: str) -> dict[int, _Template]:
        return {line: template for lines, template in _templates(self._root / path) for line in lines}

    def split(self, path: str, line: int, name: str) -> tuple[str, str]:
        """The test's name as its source spells it, and the case."""
        suites, separator, title = name.rpartition("::")
        template = self._by_line(path).get(line)
        if template and template.text != title and template.fits(title):
            return suites + separator + template.text, title
        return name, ""
