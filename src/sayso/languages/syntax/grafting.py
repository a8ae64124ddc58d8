"""Placeholders for languages whose definitions nest, and must stand in their own class or namespace."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Edit = tuple[tuple[int, int], str]


class Graftable(Source):
    @abstractmethod
    def members(self, node: SgNode) -> list[SgNode]:
        """What a file, a namespace or a type holds. Anything else holds nothing."""

    @abstractmethod
    def key(self, member: SgNode) -> Hashable:
        """The same for two versions of one member. None for what is never grafted."""

    @abstractmethod
    def failing_body(self, function: SgNode) -> str: ...

    def end_of(self, member: SgNode) -> int:
        """Where the next member may start."""
        following = member.next()
        return nodes.span(following if following and following.text() == ";" else member)[1]

    def grafted_text(self, member: SgNode) -> str:
        return f"\n{self.stub(member)}\n"

    def stub(self, node: SgNode) -> str:
        """Its text, with each function's body replaced by one that fails."""
        start = nodes.span(node)[0]
        edits = []
        for function in nodes.walk(node, self.FUNCTIONS):
            if function.kind() in self.FUNCTIONS and (body := function.field("body")):
                first, last = nodes.span(body)
                edits.append(((first - start, last - start), self.failing_body(function)))
        return nodes.edited(self.text[start : self.end_of(node)], edits)

    def grafted_onto(self, here: Source | None) -> str:
        """The other version of this file, with a stub of each member that only this one has."""
        if not isinstance(here, Graftable):
            return self.stub(self.root)
        return nodes.edited(here.text, self._grafts(here, here.root, self.root))

    def _grafts(self, here: Graftable, target: SgNode, model: SgNode) -> Iterator[Edit]:
        """Each goes behind the member that it follows here, as the order of definitions may matter."""
        present: dict[Hashable, list[SgNode]] = {}
        for member in here.members(target):
            present.setdefault(here.key(member), []).append(member)
        place = here.start_of_members(target)
        for member in self.members(model):
            if (key := self.key(member)) is None:
                continue
            if twins := present.get(key):
                twin = twins.pop(0)
                place = here.end_of(twin)
                yield from self._grafts(here, twin, member)
            elif place is not None:
                yield (place, place), self.grafted_text(member)

    def start_of_members(self, node: SgNode) -> int | None:
        if members := self.members(node):
            return nodes.span(members[0])[0]
        body = node.field("body")
        return nodes.span(body)[0] + 1 if body else None
