"""Tests that put something in the place of the code under test, and then test that."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from posixpath import basename, splitext

from sayso.change.fresh import edits
from sayso.change.split import Split
from sayso.judge.rows import Row
from sayso.judge.shapes import Shape, replaced_in
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.model.findings import finding
from sayso.model.verdict import Finding


def findings(split: Split, proving: list[Row], idle: list[Row]) -> Iterator[Finding]:
    for row in proving:
        if (
            not row.is_whole_check
            and row.test.path in split.tests
            and _patches(split.source("new", row.test.path))
            and row.new_shape
        ):
            yield from _replaced(split, row, row.new_shape)
    yield from _copied(split, idle)


def _replaced(split: Split, row: Row, shape: Shape) -> Iterator[Finding]:
    """A proving test that calls nothing of the change but what it has itself replaced."""
    patched = shape.patched | _patched_on_loading(shape.source)
    called = {name for name, _ in shape.calls} & split.defined if patched else set()
    if called and called <= patched and not _calls_other_imports(shape, patched):
        message = f"{row.name} replaces {', '.join(sorted(called))} and then tests the replacement."
        path = shape.source.path
        yield finding("subject-replaced", message, path=path, line=shape.line)


def _copied(split: Split, idle: list[Row]) -> Iterator[Finding]:
    """New tests that pass on the old code because they call their own namesake of a changed function."""
    changed = {
        nodes.name_of(function): splitext(basename(edit.new.path))[0]
        for edit in (edits(split) if idle else [])
        for statement in edit.statements
        for function in edit.new.find(edit.new.FUNCTIONS, statement)
        if edit.is_fresh(function)
    }
    for row, shape in ((row, row.new_shape) for row in idle if row.new_shape):
        copies = shape.defined & changed.keys() & {token for each in shape.assertions for token in each}
        for name in sorted(copies):
            imports = "".join(each.node.text() for each in shape.support if each.imported)
            if changed[name] not in imports and not _calls_other_imports(shape, set()):
                message = f"{row.name} tests its own copy of {name}, and not the code."
                path = shape.source.path
                yield finding("subject-replaced", message, path=path, line=shape.line)


@lru_cache(maxsize=256)
def _patches(source: Source | None) -> bool:
    return source is not None and any(replaced_in(source, source.root))


@lru_cache(maxsize=256)
def _patched_on_loading(source: Source) -> set[str]:
    statements = [each for each in nodes.parts(source.root) if nodes.bare(each).kind() in source.ASSIGNMENTS]
    return {name for statement in statements for name in replaced_in(source, statement)}


def _calls_other_imports(shape: Shape, patched: set[str]) -> bool:
    """Whether it may reach the patched name through other code, which makes that an ordinary mock."""
    asserted = {token for assertion in shape.assertions for token in assertion}
    spied = any(token.startswith(("assert_", "call", "toHaveBeen")) for token in asserted)
    framework = {"patch", "mock", "test", "it", "expect", "assert", "Mock", "MagicMock", "raises", "approx"}
    imported = {each.name for each in shape.support if each.imported} - patched - framework
    return spied or any(name in imported for name, _ in shape.calls)
