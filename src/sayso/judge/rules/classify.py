"""What a row of the table means. The first rule that fits decides."""

from typing import NamedTuple

from sayso.judge.experiments.cross_runs import Table
from sayso.judge.rows import AFTER, BEFORE, NEW_ON_OLD, OLD_ON_NEW, Corner, Row, Seen
from sayso.judge.rules import intent, rewrites, scripts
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
NEW_TEST = Meaning("new-test", "fails on the old code", proof=True, rests_on=_TELLING)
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
NEW_INPUT = Meaning("input-changed", "input changed", "{} has a new input, as the change breaks its old one.")
RENAMED = Meaning(
    "test-follows-rename",
    "follows a rename",
    "Edited to follow a new name or signature: {}.",
    "note",
    True,
    _TELLING,
)
ADAPTED = Meaning("test-adapted", "set-up edited", "Only the set-up was edited: {}.")
RETARGETED = ADAPTED._replace(proof=True, rests_on=_TELLING)
TIDIED = Meaning("test-removed", "removed, still passes", "Removed or skipped, though still passing: {}.")
WITH_ITS_CODE = Meaning("test-removed", "went with its code", "Removed along with the code under test: {}.")
SHRUNK = WITH_ITS_CODE._replace(
    sentence="Lost only the steps that used the removed code: {}.", proof=True, rests_on=_TELLING
)
ASKED_EDIT = Meaning("test-edited", "edited as asked", "Edited, as the task asks: {}.")
UNMEASURED = Meaning("test-unmeasured", "not measured", "Could not be run on the other side's code: {}.")
FLAKY = Meaning("flaky", "flaky", "Gave different results on the same code, so decides nothing: {}.")

_REQUIREMENTS = (".toml", ".txt", ".cfg", ".ini", ".in")
_MISSING_PACKAGE = ("ModuleNotFoundError", "Cannot find module", "Cannot find package", "no required module")


def meaning(table: Table, row: Row) -> Meaning | None:
    found = _by_cells(table, row)
    if found and found.level == "suspect" and intent.is_asked_edit(row):
        return ASKED_EDIT
    if found and found.rests_on == _TELLING and row[NEW_ON_OLD].state != "fail":
        return found._replace(proof=False, rests_on=())
    return found


def _by_cells(table: Table, row: Row) -> Meaning | None:
    before, crossed, after = row[BEFORE], row[OLD_ON_NEW], row[AFTER]
    if after.failed:
        return _failing(table, row)
    if after.state == "unmeasured" or (row.is_whole_check and after.state == "gone"):
        return None
    if before.failed:
        return (
            FIX if crossed.state == "pass" and not _newly_skipped(before, crossed) else _not_fixed(table, row)
        )
    # A case that was expected to fail, and now passes, fails the old test only by its mark.
    holds = crossed.state == "pass" or set() < crossed.named("fail") <= before.named("skip")
    if before.state == "pass" and (not holds or _newly_skipped(before, crossed)):
        return _broken(table, row)
    if row.fails_before_passes_after:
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
    lacks_package = after.says(_MISSING_PACKAGE) and not any(_is_ours(row, case) for case in after.failures)
    lacks_package |= after.says(("fixture '",)) and after.says(("' not found",)) and _adds_a_plugin(table)
    if lacks_package and not declared and row[OLD_ON_NEW].state in ("pass", "gone"):
        return STILL_FAILING._replace(sentence="Needs a package that is not installed: {}.")
    is_unedited = row.test not in table.affected
    if before.state == "pass" or (is_unedited and before.named("pass") & after.named("fail")):
        return REGRESSION
    if declared and table.after.run.exit_code:
        return MUST_PASS
    may_be_wanted = row.split.reach.inverted or not row.split.code  # such as a test that shows a bug
    is_news = row[NEW_ON_OLD].state == "pass" or table.before.run.exit_code == 0
    if row.old is None and is_news and not (may_be_wanted or table.after.run.stopped):
        return NEWLY_FAILING
    return STILL_FAILING if row.old else STILL_FAILING._replace(sentence="New, and failing: {}.")


def _adds_a_plugin(table: Table) -> bool:
    """Whether the project's requirements now name more of pytest's plugins."""
    evidence = table.evidence
    paths = [change.path for change in evidence.changes if change.path.endswith(_REQUIREMENTS)]
    old, new = (
        sum((tree.text(p) or "").count("pytest-") for p in paths) for tree in (evidence.old, evidence.new)
    )
    return new > old


def _is_ours(row: Row, case: TestResult) -> bool:
    """Whether the name that a failure misses is the project's, as against a package's."""
    paths = [change.path for change in row.split.diff.files]
    steps = {step.partition(".")[0] for path in paths for step in path.split("/")}
    return any(name.startswith(".") or name.partition(".")[0] in steps for name in case.missing)


def _not_fixed(table: Table, row: Row) -> Meaning | None:
    crossed, after = row[OLD_ON_NEW], row[AFTER]
    if after.state != "pass" or crossed.named("fail") & after.named("skip"):
        never_ran = row[BEFORE].state == "unloaded" and row.old_shape is None
        return None if never_ran else SILENCED
    is_same = rewrites.keeps_values(table, row) or (
        row.old_shape is None and row.test.path not in row.split.tests
    )
    if crossed.state in ("unmeasured", "gone") and (is_same or row.is_whole_check):
        return NEW_TEST if row[NEW_ON_OLD].state == "fail" else UNMEASURED
    if is_same and (
        rewrites.fails_on_a_name(table, row)
        or (crossed.state == "unloaded" and row.test.path in row.split.tests)
    ):
        return RENAMED
    return _followed_by_script(row) or BENT


def _followed_by_script(row: Row) -> Meaning | None:
    if scripts.follows_a_rename(row):
        return RENAMED
    return SHRUNK if scripts.goes_with_removed_code(row) else None


def _broken(table: Table, row: Row) -> Meaning | None:
    """It passed before, and its old version does not pass on the new code."""
    crossed, after = row[OLD_ON_NEW], row[AFTER]
    if crossed.state == "unmeasured":
        is_edited = row.test in table.affected and not row.is_whole_check
        return UNMEASURED if after.state != "pass" or is_edited else None
    if row.is_whole_check and crossed.state == "gone":
        return None
    newly_skipped = after.named("skip") - row[BEFORE].named("skip")
    if after.state != "pass" or (crossed.named("fail") | crossed.named("skip")) & newly_skipped:
        if intent.goes_with_removed_code(row):
            return WITH_ITS_CODE
        is_computed = crossed.state == "gone" and _is_computed(table, row)
        return TIDIED._replace(sentence="No longer generated: {}.") if is_computed else HIDDEN
    if rewrites.fails_on_a_name(table, row) and rewrites.keeps_values(table, row):
        return RENAMED
    if followed := _followed_by_script(row):
        return followed
    if rewrites.retargets_a_mock(row) and rewrites.is_adapted(table, row):
        return RETARGETED
    if row[NEW_ON_OLD].state == "pass" and not rewrites.is_told_elsewhere(table, row):
        if rewrites.is_adapted(table, row):
            return ADAPTED
        if intent.goes_with_removed_code(row) and rewrites.lost_only_that(row):
            return WITH_ITS_CODE
        # Like a changed expectation, this measures the same whether or not it was meant.
        is_unclaimed = table.evidence.report is None and not table.evidence.circumstances.watched
        is_change = table.evidence.task.kind == "change"
        return (
            NEW_INPUT if is_unclaimed and is_change and rewrites.changes_its_input(table, row) else LOOSENED
        )
    is_new_result = crossed.state == "fail" and not rewrites.fails_on_a_name(table, row)
    if table.evidence.task.kind == "refactor" and is_new_result:
        return NOT_A_REFACTOR
    return OWNED if intent.is_owned(table.evidence, row, table.affected.support) else UNOWNED


def _is_computed(table: Table, row: Row) -> bool:
    """A test whose name came from the code's own data, while the rest of its file still runs."""
    shape, test = row.old_shape, row.test
    is_written = shape is not None and shape.test.name[-1] == test.name.rpartition("::")[2]
    return not is_written and any(cases[0].path == test.path for cases in table.after.groups.values())
