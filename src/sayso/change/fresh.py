"""The parts of a source file that a change brought in."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.change.split import Split, without_tests
from sayso.judge.evidence import SIDES
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode


class Edit:
    """`elsewhere` are the lines that left other files: code that only moved is not fresh."""

    def __init__(self, old: Source | None, new: Source, elsewhere: frozenset[str] = frozenset()) -> None:
        self.old, self.new, self._elsewhere = old, new, elsewhere
        self.old_text = old.text if old else ""

    @cached_property
    def lines(self) -> set[int]:
        known = Counter(_lines(self.old_text))
        now = _lines(self.new.text)
        more = {line for line, count in Counter(now).items() if count > known[line]} - self._elsewhere
        return {number for number, line in enumerate(now) if line in more and line.strip("{}()[];, ")}

    def is_fresh(self, node: SgNode) -> bool:
        place = node.range()
        return any(line in self.lines for line in range(place.start.line, place.end.line + 1))

    @cached_property
    def statements(self) -> list[SgNode]:
        """The top-level statements that hold a fresh line."""
        return [each for each in nodes.parts(self.new.root) if self.is_fresh(each)] if self.lines else []

    def find(self, kinds: tuple[str, ...]) -> list[SgNode]:
        return [node for node in self.new.find(kinds) if node.range().start.line in self.lines]

    def old_function(self, name: str) -> SgNode | None:
        return self._old_functions.get(name)

    @cached_property
    def _old_functions(self) -> dict[str, SgNode]:
        functions = self.old.find(self.old.FUNCTIONS) if self.old else []
        return {name_of(each): each for each in reversed(functions)}


def name_of(function: SgNode) -> str:
    """Its own name, or that of the variable, property or key that holds it."""
    outer = function.parent() or function
    holder = outer.field("name") or outer.field("left") or outer.field("key")
    if holder and holder.kind() in nodes.STRINGS:
        return nodes.value(holder)[1:]
    return nodes.text_of(function, "name") or nodes.last_name(holder)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]


def edits(split: Split) -> list[Edit]:
    """One for each changed source file of the code side that still exists."""
    old, new = (
        Counter(line for source in split.code_of(side) for line in _lines(source.text)) for side in SIDES
    )
    moved = frozenset(line for line, count in new.items() if count <= old[line])
    pairs = split.sources.values()
    return [
        Edit(before and without_tests(before), without_tests(after), moved)
        for before, after in pairs
        if after
    ]
