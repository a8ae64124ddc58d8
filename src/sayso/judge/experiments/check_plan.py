"""Which checks run, and how much of each."""

from posixpath import basename, dirname, splitext

from msgspec.structs import replace

from sayso.change.diff import SIDES
from sayso.change.roles import is_test_path
from sayso.judge.evidence import Evidence, Missing, RunSpec
from sayso.judge.experiments import repeats
from sayso.judge.rows import Results
from sayso.judge.rules import runner_integrity
from sayso.languages import is_source
from sayso.model.checks import TestResult

_FAMILIES = {
    "python": ("pytest", "unittest", "tox"),
    "node": ("node", "jest", "vitest", "npm", "pnpm", "yarn"),
    "go": ("go",),
    "rust": ("cargo",),
}
_MOST_SEARCHES = 20


def _families(words: list[str]) -> set[str]:
    return {family for family, members in _FAMILIES.items() if set(members) & set(map(basename, words))}


def is_covered(evidence: Evidence, index: int) -> bool:
    """Whether this is the project's own test command, and a `Verify:` line already ran that whole suite."""
    check = evidence.checks[index]
    if check.source != "found":
        return False
    declared = [
        RunSpec(check=i, code="old") for i, each in enumerate(evidence.checks) if each.source == "declared"
    ]
    wanted = _families(check.command.split())
    for run in evidence.measure(*declared):
        ran = _families(run.runners)
        if run.tests and not run.partial and (wanted <= ran or not ran):
            return True
    return False


def baseline(evidence: Evidence) -> list[RunSpec]:
    """What can be measured while the agent works. Hidden checks wait, so that it cannot read their logs."""
    needs: list[RunSpec] = []
    for index, check in enumerate(evidence.checks):
        try:
            if check.source != "hidden" and not is_covered(evidence, index):
                need = RunSpec(check=index, code="old")
                evidence.measure(*repeats.early_needs(Results(need, *evidence.measure(need))))
        except Missing as missing:
            needs += missing.needs
    return Missing(needs).needs


def main_runs(evidence: Evidence, index: int) -> tuple[Results, Results]:
    """The check on the starting and the final tree. Runs that are sure to be wanted start beside them."""
    check = evidence.checks[index]
    only = nearby_tests(evidence) if evidence.hurried and not check.declared else None
    old, new = (RunSpec(check=index, code=side, only=only) for side in SIDES)
    if not evidence.changes and not evidence.circumstances.ignored:
        new = old
    beside = runner_integrity.need_without_ignored(evidence, new)
    if check.declared and old.name in evidence.runs and new != old:
        early = repeats.early_needs(Results(old, evidence.runs[old.name]))
        beside += [replace(need, code="new") for need in early if need.only]
    after, before, *_ = evidence.measure(new, old, *beside)
    return Results(old, before), Results(new, after)


def nearby_tests(evidence: Evidence) -> tuple[TestResult, ...] | None:
    """The test files that changed, or that name or stand beside changed code. None is all of them."""
    changed = [change.path for change in evidence.changes]
    code = [path for path in changed if is_source(path) and not is_test_path(path)]
    if len(code) > _MOST_SEARCHES or any(is_test_path(path) and not is_source(path) for path in changed):
        return None
    if any(path.endswith((".rs", "conftest.py")) for path in changed):
        return None
    files = {path for path in changed if is_test_path(path)}
    for path in code:
        stem = splitext(basename(path))[0]
        name = basename(dirname(path)) if stem in ("__init__", "index") else stem
        if path.endswith(".go"):
            files.update(each for each in evidence.new.grep("func Test") if dirname(each) == dirname(path))
        else:
            files.update(evidence.new.grep(name or stem))
    chosen = sorted(path for path in files if is_source(path) and is_test_path(path))
    return (
        tuple(TestResult(id=path, runner="", path=path, name="", outcome="pass") for path in chosen) or None
    )
