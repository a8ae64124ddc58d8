"""Stand-ins for the names that only the other side has, so that its tests load and fail one by one."""

from __future__ import annotations

from collections.abc import Mapping
from posixpath import dirname

from sayso.languages.go import syntax as go
from sayso.languages.javascript import syntax as javascript
from sayso.languages.python import syntax as python
from sayso.languages.rust import syntax as rust
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import BYSTANDER, Compiled, Definition, Source

# For each path: the file as this side has it, and as the other side has it.
Pairs = Mapping[str, tuple[Source | None, Source | None]]
Key = tuple[str, str, str]


def planted(pairs: Pairs, wanted: set[str]) -> dict[str, str]:
    """New texts for this side's files. `wanted` are the names that the tests mention."""
    texts = _Typed(pairs).texts()
    for path, (here, there) in pairs.items():
        text = here.text if here else ""
        if isinstance(there, python.File):
            lacking = (_top_level(there) - _top_level(here)) & wanted
            if lacking or here is None:
                public = (name for name in lacking if not name.startswith("__"))
                texts[path] = python.with_placeholders(text, public, there.examples)
        elif isinstance(there, javascript.File):
            known = here.exports() if isinstance(here, javascript.File) else set()
            if (lacking := there.exports() - known) or here is None:
                is_module = here.is_module if isinstance(here, javascript.File) and known else there.is_module
                texts[path] = javascript.with_placeholders(text, lacking, is_module)
    return texts


def _top_level(source: Source | None) -> set[str]:
    return {each.name for each in source.definitions if not each.owner} if source else set()


class _Typed:
    """Go and Rust. A signature or a type that differs counts as a name that only the other side has."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.here, self.there = (self._index(side) for side in (0, 1))
        shared = self.here.keys() & self.there.keys()
        self.reshaped = {key for key in shared if _differs_outside(*self.here[key], self.there[key][1])}
        self.grown = {
            key for key in self.reshaped if rust.gains_variants(self.here[key][1], self.there[key][1])
        }
        self.broken = {name for key in self.reshaped for name in self._broken_by(key)}

    def _index(self, side: int) -> dict[Key, tuple[Compiled, Definition]]:
        sources = [source for pair in self.pairs.values() if isinstance(source := pair[side], Compiled)]
        return {
            _key(s, d): (s, d) for s in sources for d in s.definitions if not d.imported and d.name != "init"
        }

    def _broken_by(self, key: Key) -> set[str]:
        """Names whose users no longer compile once the other side's definition stands in."""
        (source, mine), (_, theirs) = self.here[key], self.there[key]
        if mine.node.kind() in source.FUNCTIONS:
            return {mine.name}
        if isinstance(source, go.File):
            return nodes.names(mine.node) - nodes.names(theirs.node)
        return set() if nodes.same(mine.node, theirs.node) or key in self.grown else {mine.name}

    def _is_casualty(self, key: Key) -> bool:
        mine = self.here[key][1]
        if key in self.there and nodes.same(mine.node, self.there[key][1].node):
            return False
        return bool(self.broken & {*nodes.names(mine.node), *mine.owner.split()})

    def texts(self) -> dict[str, str]:
        texts = {}
        for path, (here, there) in self.pairs.items():
            model = there or here
            if isinstance(model, Compiled) and (text := self._text(here, there, model)) is not None:
                result = model.with_text(text)
                assert isinstance(result, Compiled)
                texts[path] = result.with_imports(model)
        return texts

    def _text(self, here: Source | None, there: Source | None, model: Compiled) -> str | None:
        edits, additions = {}, {}
        for each in here.definitions if isinstance(here, Compiled) else []:
            if (key := _key(model, each)) in self.reshaped:
                edits[each.span] = ""
            elif self.broken and key in self.here and self._is_casualty(key):
                edits[each.span] = self.here[key][0].stub(each, BYSTANDER)
        imported = {each.name for each in here.definitions if each.imported} if here else set()
        for each in there.definitions if there else []:
            key = _key(model, each)
            is_new = key in self.there and key not in self.here and (each.owner or each.name not in imported)
            if not each.imported and (is_new or key in self.reshaped):
                additions[each.span] = model.added(each, model.stub(each))
                edits |= self._displaced(here, model, each)
        if self.grown and isinstance(here, rust.File):
            edits |= here.spare_arms({name for _, _, name in self.grown})
        if here and not edits and not additions and not (there and _top_level(there) - _top_level(here)):
            return None
        start = nodes.edited(here.text, edits.items()) if here else model.emptied()
        return "\n".join([start, *additions.values(), ""])

    def _displaced(
        self, here: Source | None, model: Compiled, added: Definition
    ) -> dict[tuple[int, int], str]:
        """A Go `const (...)` block comes whole, in place of this side's block of the same names."""
        siblings = {each.name for each in model.definitions if each.node == added.node} - {added.name}
        return {each.span: "" for name in siblings for each in (here.named.get(name, []) if here else [])}


def _key(source: Source, definition: Definition) -> Key:
    scope = dirname(source.path) if isinstance(source, go.File) else source.path
    return scope, definition.owner, definition.name


def _differs_outside(source: Compiled, mine: Definition, theirs: Definition) -> bool:
    """Whether a user of the one definition might not compile against the other."""
    if mine.node.kind() in source.FUNCTIONS:
        return _signature(mine) != _signature(theirs)
    if mine.node.kind() in ("type_declaration", "struct_item", "enum_item", "trait_item", "type_item"):
        derives_more = len(str([e.text() for e in theirs.lead])) > len(str([e.text() for e in mine.lead]))
        return derives_more or not nodes.same(mine.node, theirs.node)
    return False


def _signature(definition: Definition) -> list[str]:
    """The types alone: a parameter's name is the function's own business."""
    node = definition.node
    listed = node.field("parameters")
    types = [
        "".join(nodes.tokens(each.field("type") or each))
        for each in (nodes.parts(listed) if listed else [])
        for _ in [name for name in each.field_children("name") if name.is_named()] or [each]
    ]
    return [*types, *(nodes.text_of(node, part) for part in ("result", "return_type", "type_parameters"))]
