"""How a test that the change broke was edited: to follow the code, to set it up, or to ask for less."""

from collections.abc import Iterator
from posixpath import basename

from sayso.change import shells
from sayso.change.diff import SIDES
from sayso.change.roles import is_golden
from sayso.judge import pairing, shapes
from sayso.judge.evidence import RunSpec
from sayso.judge.experiments.cross_runs import Table
from sayso.judge.rows import AFTER, BEFORE, OLD_ON_NEW, Results, Row
from sayso.judge.rules import comparing
from sayso.judge.shapes import Shape
from sayso.languages.syntax.source import PLACEHOLDER

_MISSING_NAME = ("NameError", "AttributeError", "ImportError", "ModuleNotFoundError", "ReferenceError")
_NOT_CALLABLE = ("is not a function", "is not a constructor", "Cannot find module", "does not exist")
_WRONG_CALL = ("unexpected keyword argument", "positional argument", "required keyword")
_NO_RESULT = (PLACEHOLDER, *_MISSING_NAME, *_NOT_CALLABLE, *_WRONG_CALL, "does not provide an export")


def fails_on_a_name(table: Table, row: Row) -> bool:
    """Whether the old test never gets to a result: a name or a signature that it uses is gone."""
    crossed, split = row[OLD_ON_NEW], row.split
    if row.is_whole_check:
        tail = split.evidence.measure(crossed.need)[0].tail if crossed.need else ""
        return any(mark in tail for mark in _NO_RESULT)
    if crossed.state == "unloaded" or crossed.says(_NO_RESULT):
        return True
    used = [*filter(None, [row.old_shape]), *(old for old, _ in _shared_set_up(table))]
    if split.signature_changed & {name for shape in used for name, _ in shape.calls}:
        return True
    return bool(row.old_shape and split.removed & row.old_shape.names) and crossed.says(("TypeError",))


def keeps_values(table: Table, row: Row) -> bool:
    """Whether the test, and the set-up that it shares, still ask the same of the real code."""
    old, new, split = row.old_shape, row.new_shape, row.split
    if old is None or new is None:
        return False
    missing = {name.rpartition(".")[2] for case in row[OLD_ON_NEW].failures for name in case.missing}
    moved = split.removed | missing | split.vanished
    if not comparing.keeps_values(old, new, moved, in_order=not split.signature_changed):
        return False
    is_unedited = old.lines() == new.lines()
    if is_unedited and any(map(is_golden, table.affected.support)):
        return False
    called = {name for name, _ in old.calls}
    for was, now in [(old, new), *_shared_set_up(table)]:
        supplied = (now.patched - was.patched) & (moved | split.defined) | (now.defined - was.defined)
        if supplied & called or (is_unedited and was.values - now.values):
            return False
    return True


def _shared_set_up(table: Table) -> Iterator[tuple[Shape, Shape]]:
    """Each edited file of the test side that holds no tests, old and new."""
    for path in table.affected.support:
        old, new = (table.split.source(side, path) for side in SIDES)
        if new:
            yield shapes.whole_file(old or new.with_text("")), shapes.whole_file(new)


def retargets_a_mock(row: Row) -> bool:
    """The test replaces as many things as before, in other places."""
    old, new = row.old_shape, row.new_shape
    return bool(old and new and old.mocks and len(old.mocks) == len(new.mocks) and old.mocks != new.mocks)


def lost_only_that(row: Row) -> bool:
    """The edit only takes things out."""
    old, new = row.old_shape, row.new_shape
    return bool(old and new and not new.values - old.values and set(new.assertions) <= set(old.assertions))


def is_adapted(table: Table, row: Row) -> bool:
    """Only its set-up was edited, and that edit is what makes it pass."""
    old, new = row.old_shape, row.new_shape
    if row.is_whole_check and len(paths := row.split.tests) == 1 and shells.is_shell(paths[0]):
        return shells.only_set_up_differs(*(table.evidence.tree(s).text(paths[0]) or "" for s in SIDES))
    if not (old and new and row.old and row.new and comparing.only_set_up_differs(old, new)):
        return False
    if row.is_whole_check or len(row.split.tests) == 1:
        return len(row.split.tests) == 1 and old.lines() != new.lines()
    added = {change.path for change in table.evidence.changes if change.status == "added"}
    helpers = {path for path in added if basename(path).partition(".")[0] in new.source.text}
    own, crossed = {row.old.path, row.new.path, *helpers}, row.split.need("new", "old")
    need = RunSpec(
        check=crossed.check,
        code="new",
        take=tuple(path for path in crossed.take if path not in own),
        write=tuple(each for each in crossed.write if each[0] not in own),
        only=(row.new,),
    )
    return (
        old.lines() != new.lines()
        and Results(need, *table.evidence.measure(need)).of(row.new).state == "pass"
    )


def is_told_elsewhere(table: Table, row: Row) -> bool:
    """Whether a test that fails on the old code shows the new behaviour that this one was edited for."""
    old, new = row.old_shape, row.new_shape
    if old is None or new is None:
        return False
    swaps = comparing.swapped_values(old, new)
    return any(
        pairing.takes_up_dropped(old, new, each.new_shape)
        or pairing.shares_out(old, new, each.new_shape)
        or _makes_the_same(each, swaps)
        for each in table.rows
        if each.fails_before_passes_after and each.new_shape
    )


def changes_its_input(table: Table, row: Row) -> bool:
    """It only has other inputs, in a file where another test shows that behaviour changed on purpose."""
    old, new = row.old_shape, row.new_shape
    if not (old and new) or len(row[AFTER].cases) < len(row[BEFORE].cases):
        return False
    inputs = {value for _, given in pairing.inputs_of(old, set()) for value in given}
    is_shown = any(each.fails_before_passes_after and each.test.path == row.test.path for each in table.rows)
    return is_shown and comparing.only_inputs_differ(old, new, inputs)


def _makes_the_same(row: Row, swaps: set[tuple[str, str]]) -> bool:
    old, new = row.old_shape, row.new_shape
    if not (swaps and old and new and row[OLD_ON_NEW].state == "fail"):
        return False
    return swaps <= comparing.swapped_values(old, new)
