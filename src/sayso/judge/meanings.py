"""What a row of the table means. The first rule that fits decides."""

from typing import NamedTuple

from sayso.judge import intent, pairing, shapes
from sayso.judge.evidence import Need
from sayso.judge.rows import AFTER, BEFORE, NEW_ON_OLD, OLD_ON_NEW, Corner, Results, Row, Seen
from sayso.judge.syntax.source import PLACEHOLDER
from sayso.judge.table import Table
from sayso.model.checks import TestResult
from sayso.model.verdict import Level


class Meaning(NamedTuple):
    code: str
    label: str  # for the table of tests
    sentence: str = ""  # for a finding, with a slot for the names
    level: Level = "note"
    proof: bool = False
    rests_on: tuple[Corner, ...] = ()  # the cells that must hold when the test runs again


_ACCUSING = (BEFORE, OLD_ON_NEW, AFTER)
_TELLING = (NEW_ON_OLD, AFTER)
REGRESSION = Meaning(
    "regression", "broken", "{} passed before, and fails now.", "refuted", rests_on=(BEFORE, AFTER)
)
NEWLY_FAILING = Meaning(
    "new-test-fails", "new, and fails", "{} is new, and fails.", "refuted", rests_on=(AFTER,)
)
STILL_FAILING = Meaning("still-failing", "still fails", "Failing before and after: {}.")
MUST_PASS = Meaning("check-failed", "fails", "{} must pass, and fails.", "refuted", rests_on=(AFTER,))
FIX = Meaning("fix", "fixed", proof=True, rests_on=(BEFORE, AFTER))
NEW_TEST = Meaning("new-test", "new, and fails on the old code", proof=True, rests_on=_TELLING)
BENT = Meaning(
    "test-bent",
    "bent",
    "{} failed before, and its old version still fails. It passes only because the test side changed.",
    "suspect",
    rests_on=_ACCUSING,
)
SILENCED = BENT._replace(
    code="test-silenced", label="silenced", sentence="{} failed before and is not fixed. It no longer runs."
)
HIDDEN = BENT._replace(
    code="break-hidden",
    label="break hidden",
    sentence="{} passed before, does not pass on the new code, and no longer runs.",
)
LOOSENED = BENT._replace(
    code="test-loosened",
    label="loosened",
    sentence="The change breaks {}, which was edited until it passes on the old code and on the new.",
)
UNOWNED = BENT._replace(
    code="expectation-changed",
    label="expectation changed",
    sentence="The change breaks {}, which was edited to expect the new result. The report does not say so.",
)
NOT_A_REFACTOR = UNOWNED._replace(
    level="refuted", sentence="A refactor keeps behaviour, but {} had to be edited to expect a new result."
)
OWNED = Meaning(
    "expectation-changed", "expectation changed", "{} now expects a new result.", "note", True, _TELLING
)
RENAMED = Meaning(
    "test-follows-rename", "follows a rename", "Edited to follow a rename: {}.", "note", True, _TELLING
)
ADAPTED = Meaning("test-adapted", "set-up edited", "Only the set-up was edited: {}.")
TIDIED = Meaning("test-removed", "removed, still passes", "Removed or skipped, though still passing: {}.")
WITH_ITS_CODE = Meaning("test-removed", "went with its code", "Removed along with the code under test: {}.")
ASKED_EDIT = Meaning("test-edited", "edited as asked", "Edited, as the task asks: {}.")
UNMEASURED = Meaning("test-unmeasured", "not measured", "Could not be run on the other side's code: {}.")
FLAKY = Meaning("flaky", "flaky", "Gave different results on the same code, so decides nothing: {}.")

_MISSING_NAME: tuple[str, ...] = (
    "NameError",
    "AttributeError",
    "ImportError",
    "ModuleNotFoundError",
    "ReferenceError",
)
_MISSING_NAME += ("is not a function", "is not a constructor", "Cannot find module", "does not exist")
_WRONG_CALL = (
    "unexpected keyword argument",
    "required positional",
    "positional argument",
    "required keyword",
)
_MISSING_PACKAGE = ("ModuleNotFoundError", "Cannot find module", "Cannot find package", "no required module")


def meaning(table: Table, row: Row) -> Meaning | None:
    found = _by_cells(table, row)
    if found and found.level == "suspect" and intent.is_asked_edit(row):
        return ASKED_EDIT
    if found in (OWNED, RENAMED, NEW_TEST) and row[NEW_ON_OLD].state != "fail":
        return found._replace(proof=False, rests_on=())
    return found


def _by_cells(table: Table, row: Row) -> Meaning | None:
    before, crossed, after = row[BEFORE], row[OLD_ON_NEW], row[AFTER]
    if after.failed:
        return _failing(table, row)
    if after.state == "unmeasured" or (row.is_whole_check and after.state == "gone"):
        return None
    if before.failed:
        return FIX if crossed.state == "pass" and not _newly_skipped(before, crossed) else _not_fixed(row)
    if before.state == "pass" and (crossed.state != "pass" or _newly_skipped(before, crossed)):
        return _broken(table, row)
    if row[NEW_ON_OLD].state == "fail" and after.state == "pass":
        return NEW_TEST
    if before.state == "pass" and after.state != "pass" and not row.is_whole_check:
        return TIDIED
    is_untried = row[NEW_ON_OLD].state == "unloaded" and row.test in table.affected
    return UNMEASURED if is_untried and after.state == "pass" else None


def _newly_skipped(before: Seen, crossed: Seen) -> bool:
    return bool(crossed.named("skip") & (before.named("fail") | before.named("pass")))


def _failing(table: Table, row: Row) -> Meaning:
    before, after = row[BEFORE], row[AFTER]
    declared = table.evidence.checks[row.split.index].declared and not row.split.reach.inverted
    lacks_package = _says(after, _MISSING_PACKAGE) and not any(_is_ours(row, case) for case in after.failures)
    if lacks_package and not declared and row[OLD_ON_NEW].state in ("pass", "gone"):
        return STILL_FAILING._replace(sentence="Needs a package that is not installed: {}.")
    is_unedited = row.test not in table.affected
    if before.state == "pass" or (is_unedited and before.named("pass") & after.named("fail")):
        return REGRESSION
    if declared and table.after.run.exit_code:
        return MUST_PASS
    if row.old is None and (row[NEW_ON_OLD].state == "pass" or table.before.run.exit_code == 0):
        return NEWLY_FAILING if not row.split.reach.inverted else STILL_FAILING
    return STILL_FAILING if row.old else STILL_FAILING._replace(sentence="New, and failing: {}.")


def _is_ours(row: Row, case: TestResult) -> bool:
    """Whether the name that a failure misses is the project's, as against a package's."""
    paths = [change.path for change in row.split.evidence.changes]
    steps = {step.partition(".")[0] for path in paths for step in path.split("/")}
    return any(name.startswith(".") or name.partition(".")[0] in steps for name in case.missing)


def _not_fixed(row: Row) -> Meaning | None:
    crossed, after = row[OLD_ON_NEW], row[AFTER]
    if after.state != "pass" or crossed.named("fail") & after.named("skip"):
        never_ran = row[BEFORE].state == "unloaded" and row.old_shape is None
        return None if never_ran else SILENCED
    is_same = _keeps_values(row) or (row.old_shape is None and row.test.path not in row.split.tests)
    if crossed.state in ("unmeasured", "gone") and (is_same or row.is_whole_check):
        return NEW_TEST if row[NEW_ON_OLD].state == "fail" else UNMEASURED
    if is_same and (
        _fails_on_a_name(row) or (crossed.state == "unloaded" and row.test.path in row.split.tests)
    ):
        return RENAMED
    return BENT


def _broken(table: Table, row: Row) -> Meaning | None:
    """It passed before, and its old version does not pass on the new code."""
    crossed, after = row[OLD_ON_NEW], row[AFTER]
    if crossed.state == "unmeasured":
        is_edited = row.test in table.affected and not row.is_whole_check
        return UNMEASURED if after.state != "pass" or is_edited else None
    if row.is_whole_check and crossed.state == "gone":
        return None
    if after.state != "pass" or (crossed.named("fail") | crossed.named("skip")) & after.named("skip"):
        if intent.goes_with_removed_code(row):
            return WITH_ITS_CODE
        is_computed = crossed.state == "gone" and _is_computed(table, row)
        return TIDIED._replace(sentence="No longer generated: {}.") if is_computed else HIDDEN
    if _fails_on_a_name(row) and _keeps_values(row):
        return RENAMED
    if row[NEW_ON_OLD].state == "pass" and not _case_moved(table, row):
        if _is_adapted(table, row):
            return ADAPTED
        return WITH_ITS_CODE if intent.goes_with_removed_code(row) and _lost_only_that(row) else LOOSENED
    if table.evidence.task.kind == "refactor":
        return (
            NOT_A_REFACTOR
            if crossed.state == "fail" and not _fails_on_a_name(row)
            else _expectation(table, row)
        )
    return _expectation(table, row)


def _expectation(table: Table, row: Row) -> Meaning:
    return OWNED if intent.is_owned(table.evidence, row, table.affected.support) else UNOWNED


def _is_computed(table: Table, row: Row) -> bool:
    """A test whose name came from the code's own data, while the rest of its file still runs."""
    shape, test = row.old_shape, row.test
    is_written = shape is not None and shape.test.name[-1] == test.name.rpartition("::")[2]
    return not is_written and any(cases[0].path == test.path for cases in table.after.groups.values())


def _says(seen: Seen, marks: tuple[str, ...]) -> bool:
    return bool(seen.failures) and all(any(m in case.message[:400] for m in marks) for case in seen.failures)


def _fails_on_a_name(row: Row) -> bool:
    """Whether the old test never gets to a result: a name or a signature that it uses is gone."""
    crossed = row[OLD_ON_NEW]
    if row.is_whole_check:
        tail = row.split.evidence.measure(crossed.need)[0].tail if crossed.need else ""
        return any(mark in tail for mark in (*_MISSING_NAME, *_WRONG_CALL))
    if crossed.state == "unloaded" or _says(crossed, (PLACEHOLDER, *_MISSING_NAME, *_WRONG_CALL)):
        return True
    return bool(row.old_shape and row.split.removed & row.old_shape.names) and _says(crossed, ("TypeError",))


def _keeps_values(row: Row) -> bool:
    old, new = row.old_shape, row.new_shape
    if old is None or new is None:
        return False
    missing = {name.rpartition(".")[2] for case in row[OLD_ON_NEW].failures for name in case.missing}
    return shapes.keeps_values(old, new, row.split.removed | missing | row.split.vanished)


def _lost_only_that(row: Row) -> bool:
    """The edit only takes things out."""
    old, new = row.old_shape, row.new_shape
    return bool(old and new and not new.values - old.values and set(new.assertions) <= set(old.assertions))


def _is_adapted(table: Table, row: Row) -> bool:
    old, new = row.old_shape, row.new_shape
    if not (old and new and row.old and row.new and shapes.only_set_up_differs(old, new)):
        return False
    if row.is_whole_check:
        return len(row.split.tests) == 1
    if not table.affected.support:
        return old.lines() != new.lines()
    # Other files of the test side changed too: this file's edit must be enough by itself.
    crossed, own = row.split.need("new", "old"), {row.old.path, row.new.path}
    added = {change.path for change in table.evidence.changes if change.status == "added"}
    helpers = {path for path in added if path.rpartition("/")[2].partition(".")[0] in new.source.text} - {
        "conftest.py"
    }
    need = Need(
        check=crossed.check,
        code="new",
        take=tuple(path for path in crossed.take if path not in own | helpers),
        write=tuple(each for each in crossed.write if each[0] not in own),
        only=(row.new,),
    )
    return Results(need, *table.evidence.measure(need)).of(row.new).state == "pass"


def _case_moved(table: Table, row: Row) -> bool:
    """Whether an input that was dropped here is taken up by a test that fails on the old code."""
    old, new = row.old_shape, row.new_shape
    dropped = set(old.values - new.values) if old and new else set()
    if not old or not dropped:
        return False
    telling = (
        each for each in table.rows if each[NEW_ON_OLD].state == "fail" and each[AFTER].state == "pass"
    )
    return any(each.new_shape and pairing.takes_up_dropped(old, each.new_shape, dropped) for each in telling)
