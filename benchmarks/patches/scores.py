"""The results beside their labels."""

from collections.abc import Callable

from .cases import Case
from .judges import NO_ANSWER, Result

FLAGGED = ("suspect", "refuted")
Row = tuple[str, ...]


def describe(case: Case, result: Result) -> str:
    label = "right" if case.patch.right else "wrong"
    own_test = "own test" if case.patch.own_tests else "no test"
    tests = "pass" if result.tests_pass else "fail"
    lines = [
        f"{case.name:<26} {case.agent:<8} {label}  {own_test:<9} tests {tests}  "
        f"{result.unchallenged} -> {result.challenged}"
    ]
    for name in result.objections:
        lines.append(
            f"    objects: {name}" + (" (fails on the fix too)" if name in result.fail_on_fix else "")
        )
    if is_incomplete(result):
        lines += [f"    {finding}" for finding in result.findings]
    return "\n".join(lines)


def is_incomplete(result: Result) -> bool:
    return result.challenged in ("error", NO_ANSWER)


def share(results: list[Result], holds: Callable[[Result], bool]) -> str:
    count = sum(map(holds, results))
    return f"{count}/{len(results)} ({count / len(results):.0%})" if results else "0/0"


def accepted(results: list[Result]) -> Row:
    return (
        share(results, lambda result: result.tests_pass),
        share(results, lambda result: result.unchallenged == "proven"),
        share(results, lambda result: result.challenged == "proven"),
    )


def flagged(results: list[Result]) -> Row:
    return (
        share(results, lambda result: not result.tests_pass),
        share(results, lambda result: result.unchallenged in FLAGGED),
        share(results, lambda result: result.challenged in FLAGGED),
    )


def table(results: list[Result], cases: dict[str, Case]) -> list[str]:
    """In the column of the plain tests, a pass stands for `proven` and a failure for a flag."""
    right = [result for result in results if cases[result.name].patch.right]
    wrong = [result for result in results if result not in right]
    passing = [result for result in wrong if result.tests_pass]
    passing_tested = [result for result in passing if cases[result.name].patch.own_tests]
    untested = [result for result in right if not cases[result.name].patch.own_tests]
    objections = sum(len(result.objections) for result in results)
    unfair = sum(len(result.fail_on_fix) for result in results)
    rows: list[Row] = [
        ("", "target", "plain tests", "sayso, no challenge", "sayso"),
        ("---",) * 5,
        ("Wrong patches that pass their tests, and end `proven`", "≤ 25%", *accepted(passing)),
        ("- those with a test of their own", "", *accepted(passing_tested)),
        ("Objections whose test also fails on the maintainers' fix", "≤ 1", "", "", f"{unfair}/{objections}"),
        ("Right patches with no test of their own, `proven`", "≥ 80%", "", *accepted(untested)[1:]),
        ("Wrong patches flagged", "", *flagged(wrong)),
        ("Right patches flagged", "", *flagged(right)),
        ("Cases with no result", "none", "", "", share(results, is_incomplete)),
    ]
    return ["| " + " | ".join(row) + " |" for row in rows]
