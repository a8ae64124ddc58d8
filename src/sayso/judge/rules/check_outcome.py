"""All that one check has to say about a change."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from sayso.change import shells
from sayso.change.diff import SIDES
from sayso.change.split import Split
from sayso.judge.evidence import Evidence
from sayso.judge.experiments import repeats
from sayso.judge.experiments.cross_runs import Table
from sayso.judge.rows import AFTER, BEFORE, NEW_ON_OLD, OLD_ON_NEW, Results, Row, Seen, is_stopped
from sayso.judge.rules import classify, comparing, hardcoding, mocked_subject, runner_integrity, tricks
from sayso.judge.rules.claims import DIFF
from sayso.judge.rules.classify import Meaning
from sayso.judge.wording import counted, last_lines, listed, one_line
from sayso.languages import is_source
from sayso.model.checks import CheckRun
from sayso.model.errors import RunError
from sayso.model.verdict import Cell, Finding, TestRow

VERIFY = "sayso verify {run}"
_FINDINGS_OF_A_KIND = 5
_ROWS_KEPT = 50
_FAILURES = ("regression", "new-test-fails", "check-failed")


class Hearing(NamedTuple):
    findings: list[Finding]
    tests: list[TestRow] = []  # noqa: RUF012
    proof: bool = False  # something tells before from after
    passes: bool = False
    is_broken: bool = False  # it fails, and no test in it passes
    guards: bool = False  # some old test, as it was, passes before and after
    disturbed: bool = False  # some old test, as it was, no longer passes
    split: Split | None = None  # None if it measured nothing
    exercised: frozenset[str] = frozenset()  # the names that its proving tests use
    idle: tuple[str, ...] = ()  # new tests that pass on the old code too

    @property
    def code(self) -> list[str] | None:
        """The changed paths that are not its test side."""
        return self.split.code if self.split else None


def hear(evidence: Evidence, before: Results, after: Results) -> Hearing:
    check = evidence.checks[before.need.check]
    hearing = _unheard(evidence, before.run, after.run, check.declared) or _heard(evidence, before, after)
    # A hidden check's findings all carry its command, by which they are kept from the agent.
    own = check.source == "hidden"
    findings = [replace(f, command=check.command) if own or not f.command else f for f in hearing.findings]
    return hearing._replace(findings=findings)


def _unheard(evidence: Evidence, before: CheckRun, after: CheckRun, declared: bool) -> Hearing | None:
    """A check that measured nothing."""
    command = f"`{one_line(after.command, 80)}`"
    if declared and before.stopped and after.stopped:
        raise RunError(f"the check {command} cannot run here: {after.stopped}", after.tail)
    if is_stopped(before) and is_stopped(after):
        code, message, detail = (
            "check-stopped",
            f"{command} cannot run here, so it measured nothing.",
            after.stopped,
        )
    elif after.wrong_code:
        message = f"{command} ran code from outside the tree being judged, so it proves nothing."
        code, detail = "wrong-code", after.wrong_code
    elif evidence.hurried and (before.timed_out or after.timed_out):
        code, message, detail = "out-of-time", f"{command} did not finish within the time budget.", ""
    elif before.timed_out and after.timed_out and not declared:
        code, message, detail = "check-stopped", f"{command} runs out of time, as it did before.", ""
    else:
        return None
    return Hearing([Finding(code=code, level="note", message=message, detail=detail or None)])


def _heard(evidence: Evidence, before: Results, after: Results) -> Hearing:
    if after.run.timed_out or is_stopped(after.run):
        return Hearing([_check_failed(before.run, after.run)])
    table = Table(evidence, before, after)
    table.fill()
    found = {row: meaning for row in table.rows if (meaning := classify.meaning(table, row))}
    found = repeats.steadied(evidence, before, found)
    proving = [row for row, meaning in found.items() if meaning.proof]
    idle = [
        row for row in table.rows if row.old is None and row[NEW_ON_OLD].state == row[AFTER].state == "pass"
    ]
    asked = bool(found) and all(m in (classify.WITH_ITS_CODE, classify.ASKED_EDIT) for m in found.values())
    findings = [
        *_row_findings(found),
        *_declared_failure(table, found),
        *_shown_by(VERIFY, runner_integrity.runner_findings(table, asked)),
        *_shown_by(VERIFY, runner_integrity.ignored_findings(evidence, after)),
        *_shown_by(DIFF, hardcoding.findings(table.split, proving)),
        *(_shown_by(DIFF, shells.special_cases(table.split)) if proving else []),
        *_shown_by(DIFF, tricks.findings(table.split, proving)),
        *_shown_by(DIFF, mocked_subject.findings(table.split, proving, idle)),
        *_unmeasured(before, after.run),
    ]
    passed = [row for row in table.rows if row[BEFORE].state == "pass" and found.get(row) != classify.FLAKY]
    named = [row for row in passed if not (row.is_whole_check and after.run.runners)]
    return Hearing(
        findings,
        [_test_row(row, meaning) for row, meaning in _deciding(found)[:_ROWS_KEPT]],
        proof=bool(proving),
        passes=after.run.exit_code == 0,
        is_broken=after.run.exit_code != 0 and not any(test.outcome == "pass" for test in after.run.tests),
        guards=bool(table.steady) or any(row[OLD_ON_NEW].state == "pass" for row in named),
        disturbed=any(row[OLD_ON_NEW].state != "pass" for row in named),
        split=table.split,
        exercised=frozenset(name for row in proving[:_ROWS_KEPT] for name in row.names),
        idle=tuple(row.name for row in idle if evidence.checks[table.split.index].source != "hidden"),
    )


def _shown_by(command: str, findings: Iterator[Finding]) -> list[Finding]:
    return [replace(finding, command=command) for finding in findings]


def _check_failed(before: CheckRun, after: CheckRun) -> Finding:
    command = f"`{one_line(after.command, 80)}`"
    how = (
        f"does not finish in {after.seconds:.0f} s"
        if after.timed_out
        else f"fails with exit code {after.exit_code}"
    )
    was_fine = before.exit_code == 0 and not before.timed_out
    return Finding(
        code="check-hangs" if after.timed_out else "check-failed",
        level="refuted",
        message=f"{command} passed before, and now {how}." if was_fine else f"{command} {how}.",
        detail=after.stopped or last_lines(after.tail) or None,
    )


def _declared_failure(table: Table, found: dict[Row, Meaning]) -> Iterator[Finding]:
    """A declared check must pass, whatever its tests show, unless its only failures were flaky."""
    is_declared = table.evidence.checks[table.split.index].declared
    if not is_declared or table.after.run.exit_code == 0 or any(m.level == "refuted" for m in found.values()):
        return
    failing = [row for row in table.rows if row[AFTER].failed]
    if not failing or any(found.get(row) != classify.FLAKY for row in failing):
        yield _check_failed(table.before.run, table.after.run)


def _unmeasured(before: Results, after: CheckRun) -> Iterator[Finding]:
    command = f"`{one_line(after.command, 80)}`"
    if not before.usable:
        message = f"{command} could not be measured on the starting tree."
        cause = before.run.stopped or before.run.wrong_code
        yield Finding(code="check-unmeasured", level="note", message=message, detail=cause)
    if after.stopped:
        message = f"The sandbox stopped a part of {command}."
        yield Finding(code="check-stopped", level="note", message=message, detail=after.stopped)


def _row_findings(found: dict[Row, Meaning]) -> Iterator[Finding]:
    kinds: dict[tuple[str, str, str], list[Row]] = {}
    for row, meaning in found.items():
        if meaning.sentence:
            kinds.setdefault((meaning.code, meaning.level, meaning.sentence), []).append(row)
    for rows in kinds.values():
        meaning = found[rows[0]]
        shows_each = meaning.level != "note" or meaning.code in (classify.OWNED.code, classify.NEW_INPUT.code)
        alike = (
            len({_detail(row, meaning) for row in rows[: _FINDINGS_OF_A_KIND + 1]}) == 1
            if shows_each
            else True
        )
        singles = 0 if alike else _FINDINGS_OF_A_KIND
        yield from (_finding([row], meaning, shows_each) for row in rows[:singles])
        if rest := rows[singles:]:
            yield _finding(rest, meaning, shows_each)


def _finding(rows: list[Row], meaning: Meaning, detailed: bool) -> Finding:
    row = rows[0]
    is_failure = meaning.code in _FAILURES
    if row.is_whole_check and is_failure:
        evidence, needs = row.split.evidence, (row.split.need(side, side) for side in SIDES)
        return _check_failed(*(evidence.runs.get(need.name) or _run_of(row) for need in needs))
    if detailed and len(rows) > 1:
        names = f"{row.name} (and {counted(len(rows) - 1, 'more test')})"
    else:
        names = listed([each.name for each in rows])
    path = row.test.path or next(iter(row.split.tests if row.is_whole_check and detailed else ()), None)
    shape = row.new_shape or row.old_shape if not row.is_whole_check and not row.test.line else None
    return Finding(
        code=meaning.code,
        level=meaning.level,
        message=meaning.sentence.format(names),
        path=path,
        line=row.test.line or (shape.line if shape else None),
        detail=_detail(row, meaning) if detailed else _why_it_fails(row),
        command=None if is_failure or meaning.code in ("still-failing", "flaky") else VERIFY,
    )


def _run_of(row: Row) -> CheckRun:
    need = row[AFTER].need
    assert need
    return row.split.evidence.runs[need.name]


def _detail(row: Row, meaning: Meaning) -> str | None:
    """Why it fails, or the edit that made it pass."""
    if meaning.code in _FAILURES:
        return _why_it_fails(row)
    split = row.split
    edit = comparing.difference(row.old_shape, row.new_shape) if row.new_shape else None
    if (
        edit is None
        and row.new is None
        and row.test.path in split.tests
        and not row.split.source("new", row.test.path)
    ):
        edit = f"{row.test.path} was deleted"
    for path in sorted(split.tests, key=lambda path: path != row.test.path)[:1] if edit is None else []:
        lines = _edit_in(split, path)
        edit = lines if path == row.test.path or row.is_whole_check else f"in {path}:\n{lines}"
    why = _failure(row[OLD_ON_NEW])
    return "\n".join(filter(None, [edit, why and f"the old test on the new code: {why}"])) or None


def _why_it_fails(row: Row) -> str | None:
    return (_failure(row[AFTER]) or last_lines(_run_of(row).tail) or None) if row[AFTER].failed else None


def _edit_in(split: Split, path: str) -> str | None:
    """Of a file that holds code too, only the test side's edit."""
    old, new = (split.diff.tree(side).text(path) or "" for side in SIDES)
    old = split.mixed[path]["new"] if path in split.mixed and is_source(path) else old
    was, now = ([line.strip() for line in text.splitlines() if line.strip()] for text in (old, new))
    return comparing.changed_lines(was, now, most=2)


def _failure(seen: Seen) -> str:
    case = next(iter(seen.failures), None)
    return one_line(f"[{case.case}] {case.message}" if case.case else case.message) if case else ""


def _deciding(found: dict[Row, Meaning]) -> list[tuple[Row, Meaning]]:
    order = {"refuted": 0, "suspect": 1, "note": 2}
    rows = [(row, m) for row, m in found.items() if m.code != "still-failing"]
    # A check that is one test has its own line in the output, unless its scripts were edited.
    rows = [(row, m) for row, m in rows if not row.is_whole_check or row.split.tests]
    return sorted(rows, key=lambda pair: (order[pair[1].level], not pair[1].proof))


def _test_row(row: Row, meaning: Meaning) -> TestRow:
    def cell(seen: Seen) -> Cell:
        return (
            seen.state
            if seen.state != "unloaded"
            else "fail"
            if seen in (row[BEFORE], row[AFTER])
            else "unmeasured"
        )

    return TestRow(
        name=row.test.name or row.test.path,
        path=row.test.path or None,
        line=row.test.line,
        old_on_old=cell(row[BEFORE]),
        old_on_new=cell(row[OLD_ON_NEW]),
        new_on_old=cell(row[NEW_ON_OLD]),
        new_on_new=cell(row[AFTER]),
        meaning=meaning.label,
    )
