"""Placeholders for languages in which one needs the true signature."""

from __future__ import annotations

from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import BYSTANDER, Compiled, Definition, Pairs, Source, top_level_names

Key = tuple[str, str, str]  # a scope, an owner and a name
Edits = dict[tuple[int, int], str]


class TypedPlaceholders:
    """A signature or a type that differs counts as a name that only the other side has."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._here, self._there = self._index(0), self._index(1)
        self._reshaped: set[Key] = set()
        self._broken: set[str] = set()  # names whose users no longer compile
        for key in self._here.keys() & self._there.keys():
            (source, mine), (_, theirs) = self._here[key], self._there[key]
            if source.differs_outside(mine, theirs):
                self._reshaped.add(key)
                self._broken |= source.broken_by(mine, theirs)

    def _index(self, side: int) -> dict[Key, tuple[Compiled, Definition]]:
        found = {}
        for pair in self._pairs.values():
            if not isinstance(source := pair[side], Compiled):
                continue
            for definition in source.definitions:
                if not definition.imported and definition.name not in source.REPEATABLE:
                    found[_key(source, definition)] = source, definition
        return found

    def texts(self) -> dict[str, str]:
        texts = {}
        for path, (here, there) in self._pairs.items():
            model = there or here
            if isinstance(model, Compiled) and (text := self._text(here, there, model)) is not None:
                texts[path] = model.with_text(text).with_imports(model)
        return texts

    def _text(self, here: Source | None, there: Source | None, model: Compiled) -> str | None:
        additions = self._additions(here, there, model)
        stubs = {each.span: (each, model.added(each, model.stub(each))) for each in additions}
        if not isinstance(here, Compiled):
            return model.with_additions(model.emptied(), list(stubs.values()))
        edits = self._removals(here)
        for each in additions:
            edits |= _displaced(here, model, each)
        edits |= here.making_room([(self._here[key][1], self._there[key][1]) for key in self._reshaped])
        if not (edits or additions or top_level_names(there) - top_level_names(here)):
            return None
        return model.with_additions(nodes.edited(here.text, edits.items()), list(stubs.values()))

    def _additions(self, here: Source | None, there: Source | None, model: Compiled) -> list[Definition]:
        imported = {each.name for each in here.definitions if each.imported} if here else set()
        found = []
        for each in there.definitions if there else []:
            key = _key(model, each)
            is_new = (
                key in self._there and key not in self._here and (each.owner or each.name not in imported)
            )
            if not each.imported and (is_new or key in self._reshaped):
                found.append(each)
        return found

    def _removals(self, here: Compiled) -> Edits:
        edits = {}
        for each in here.definitions:
            key = _key(here, each)
            if key in self._reshaped:
                edits[each.span] = ""
            elif self._broken and key in self._here and self._is_casualty(key):
                edits[each.span] = self._here[key][0].stub(each, BYSTANDER)
        return edits

    def _is_casualty(self, key: Key) -> bool:
        """Whether it uses a broken name in a way that the other side no longer does."""
        mine = self._here[key][1]
        if key in self._there and nodes.same(mine.node, self._there[key][1].node):
            return False
        return bool(self._broken & {*nodes.names(mine.node), *mine.owner.split()})


def _displaced(here: Compiled, model: Compiled, added: Definition) -> Edits:
    """A statement that defines several names comes whole, in place of this side's one for those names."""
    edits: Edits = {}
    for sibling in model.definitions:
        if sibling.node == added.node and sibling.name != added.name:
            edits |= {each.span: "" for each in here.named.get(sibling.name, [])}
    return edits


def _key(source: Compiled, definition: Definition) -> Key:
    return source.scope, definition.owner, definition.name
