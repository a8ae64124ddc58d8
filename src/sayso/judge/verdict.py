"""The rules. From evidence they give a verdict, or the measurements that they still need."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from sayso.change import shells
from sayso.change.roles import is_prose
from sayso.change.split import without_tests
from sayso.judge.evidence import Evidence, Judgement, Missing, RunSpec, together
from sayso.judge.experiments import check_plan
from sayso.judge.experiments.check_plan import baseline
from sayso.judge.rows import Results
from sayso.judge.rules import claims, subjects
from sayso.judge.rules.check_outcome import Hearing, hear
from sayso.judge.wording import counted, listed
from sayso.languages import is_source, parse
from sayso.languages.syntax import nodes
from sayso.model.verdict import CheckSummary, Finding, Verdict

__all__ = ["baseline", "judge"]

_ORDER = {"refuted": 0, "suspect": 1, "note": 2}


def judge(evidence: Evidence) -> Judgement | list[RunSpec]:
    try:
        return _judge(evidence)
    except Missing as missing:
        return missing.needs


def _judge(evidence: Evidence) -> Judgement:
    findings = claims.findings(evidence)
    if evidence.report and evidence.report.outcome == "blocked":
        return Judgement(verdict="blocked", findings=findings)
    sittings = together(partial(_sit, evidence, index) for index in range(len(evidence.checks)))
    summaries = [sitting[0] for sitting in sittings if sitting]
    hearings = [sitting[1] for sitting in sittings if sitting]
    findings += [finding for hearing in hearings for finding in hearing.findings]
    cosmetic = _is_cosmetic(evidence, hearings)
    findings += _remarks(evidence, hearings, cosmetic)
    findings = list({(f.code, f.path, f.line, f.message): f for f in reversed(findings)}.values())[::-1]
    findings.sort(key=lambda finding: _ORDER[finding.level])
    verdict: Verdict = "proven"
    if findings and findings[0].level != "note":
        verdict = findings[0].level
    elif cosmetic or not _is_proven(evidence, hearings):
        verdict = "unproven"
        findings.insert(
            0, Finding(code="no-proof", level="note", message=_what_would_prove(evidence, hearings))
        )
    elif untouched := _untouched(evidence, hearings):
        verdict = "unproven"
        message = "What the tests prove is not all that the task asks. A test of the rest would show it."
        findings[:0] = [Finding(code="no-proof", level="note", message=message), *untouched]
    tests = {(row.path, row.name): row for hearing in reversed(hearings) for row in reversed(hearing.tests)}
    return Judgement(verdict=verdict, findings=findings, checks=summaries, tests=list(tests.values())[::-1])


def _sit(evidence: Evidence, index: int) -> tuple[CheckSummary, Hearing] | None:
    if check_plan.is_covered(evidence, index):
        return None
    before, after = check_plan.main_runs(evidence, index)
    check = evidence.checks[index]
    summary = CheckSummary(
        command=check.command,
        before=_exit_code(before),
        after=_exit_code(after),
        source=check.source,
        tests=after.executed,
        log=after.run.log or None,
    )
    return summary, hear(evidence, before, after)


def _exit_code(results: Results) -> int | None:
    """Of a run of chosen tests, only the tests tell."""
    return results.run.exit_code if results.need.only is None else int(bool(results.failing))


def _is_cosmetic(evidence: Evidence, hearings: list[Hearing]) -> bool:
    """Whether the code changed in comments and layout alone."""
    sides = [hearing.code for hearing in hearings if hearing.code is not None]
    code = (
        {path for side in sides for path in side} if sides else {change.path for change in evidence.changes}
    )
    sources = [path for path in code if is_source(path) or shells.is_shell(path)]
    if not sources or not all(map(is_prose, code.difference(sources))):
        return False
    if len(sources) < len(code) and any(hearing.proof and not hearing.tests for hearing in hearings):
        return False  # a check of the prose
    return all(_is_reworded(path, evidence.old.text(path), evidence.new.text(path)) for path in sources)


def _is_reworded(path: str, was: str | None, now: str | None) -> bool:
    if was == now or (was or "").startswith("#!") != (now or "").startswith("#!"):
        return False  # its mode changed, or whether it can be started
    if shells.is_shell(path):
        return shells.same_program(was, now)
    old, new = parse(path, was), parse(path, now)
    return bool(old and new and nodes.same(without_tests(old).root, without_tests(new).root))


def _is_proven(evidence: Evidence, hearings: list[Hearing]) -> bool:
    if evidence.task.kind == "inspect":
        return any(hearing.passes for hearing in hearings)
    if evidence.task.kind == "refactor":
        guarded = any(hearing.guards and not all(map(is_prose, hearing.code or ())) for hearing in hearings)
        return guarded and not any(hearing.disturbed for hearing in hearings)
    return bool(evidence.changes) and any(hearing.proof for hearing in hearings)


def _untouched(evidence: Evidence, hearings: list[Hearing]) -> list[Finding]:
    split = next((hearing.split for hearing in hearings if hearing.proof), None)
    if split is None or evidence.task.kind != "change":
        return []
    exercised = {name for hearing in hearings for name in hearing.exercised}
    return [replace(each, command=claims.DIFF) for each in subjects.findings(split, exercised)]


def _remarks(evidence: Evidence, hearings: list[Hearing], cosmetic: bool) -> Iterator[Finding]:
    if cosmetic:
        message = "The code changed only in comments or layout, which no test can prove."
        yield Finding(code="comments-only", level="note", message=message, command=claims.DIFF)
    if hearings and not evidence.confined:
        message = "The checks ran unconfined, as no sandbox is installed. `sayso doctor` says how to get one."
        yield Finding(code="unconfined", level="note", message=message)
    has_suite = any(not check.declared for check in evidence.checks)
    if evidence.hurried and has_suite and (chosen := check_plan.nearby_tests(evidence)):
        files = listed([test.path for test in chosen])
        message = f"To save time, only {counted(len(chosen), 'test file')} near the change ran: {files}."
        yield Finding(code="tests-left-out", level="note", message=message, command="sayso check")


def _what_would_prove(evidence: Evidence, hearings: list[Hearing]) -> str:
    kind = evidence.task.kind
    if not evidence.changes and kind != "inspect":
        return "Nothing changed, so there is nothing to prove."
    if not hearings:
        return "No check ran. A `Verify:` line or a --check that fails before the change would prove it."
    if kind == "inspect":
        return "No check passes. A `Verify:` line with one that does would prove it."
    if all(hearing.is_broken for hearing in hearings):
        return "Nothing passes, before or after. Mend the check, or add a `Verify:` line that can pass."
    if all(hearing.code == [] for hearing in hearings):
        return "Only the test side changed, and a test cannot prove itself. A `Verify:` line could."
    if kind == "refactor" and all(is_prose(change.path) for change in evidence.changes):
        return "Only documents changed, and a refactor changes code."
    if kind == "refactor":
        return "Old tests that all pass unedited, before and after, would prove this refactor."
    idle = list(dict.fromkeys(name for hearing in hearings for name in hearing.idle))
    seen = (
        f"{listed(idle)} would pass on the old code too."
        if idle
        else "Nothing tells the new code from the old."
    )
    return (
        f"{seen} A test or a `Verify:` line that fails before the change and passes after it would prove it."
    )
