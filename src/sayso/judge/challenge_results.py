"""What a challenger's tests did on the old and the new code."""

import re
from dataclasses import dataclass, field

from sayso.judge.run_results import Results, State
from sayso.model.challenge import Basis, Claim
from sayso.model.checks import TestResult

_SHORTEST_QUOTE = 2  # words; a single one is in too many tasks
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_STRENGTH: tuple[Basis, ...] = ("implied", "stated", "kept")


@dataclass
class ChallengeCase:
    """One case of one test. Where no runner named any, the whole command is one, and `test` is None."""

    test: TestResult | None
    claims: list[Claim]
    new: State
    old: State = "unmeasured"
    flaky: bool = False

    def state_in(self, results: Results) -> State:
        if self.test is None:
            return results.remainder().state
        seen = results.of(self.test)
        for case in seen.cases:
            if case.id == self.test.id:
                return case.outcome
        # A runner may report a subtest only when it fails, and then its siblings say nothing of it.
        if seen.state == "fail" and all(case.case for case in seen.failures):
            return "unmeasured"
        return seen.state

    def grounds(self, task: str) -> Claim | None:
        """The claim by which its failure would stop the work. Of several, any may be what failed."""
        if self.new != "fail" or not self.claims:
            return None
        for claim in self.claims:
            if not (claim.basis == "kept" and self.old == "pass") and not is_stated(claim, task):
                return None
        return self.claims[0]

    @property
    def proves(self) -> bool:
        return self.old == "fail" and self.new == "pass"


@dataclass
class ChallengeResults:
    new: Results
    cases: list[ChallengeCase] = field(default_factory=list)


def cases_of(new: Results, claims: list[Claim]) -> list[ChallengeCase]:
    if not (new.run.runners or new.run.tests):
        state = new.remainder().state
        return [ChallengeCase(None, claims, state)] if state in ("pass", "fail") else []
    cases = []
    for tests in new.groups.values():
        for test in tests:
            cases.append(ChallengeCase(test, _claims_on(test, claims), test.outcome))
    return cases


def is_stated(claim: Claim, task: str) -> bool:
    """Whether the task has the quoted words, in that order. Markup, spacing and letter case do not count."""
    if claim.basis != "stated" or len(_words(claim.quote or "")) < _SHORTEST_QUOTE:
        return False
    rest = f" {' '.join(_words(task))} "
    for piece in _ELLIPSIS.split(claim.quote or ""):
        if words := _words(piece):
            _, found, rest = rest.partition(f" {' '.join(words)} ")
            if not found:
                return False
            rest = f" {rest}"
    return True


def _claims_on(test: TestResult, claims: list[Claim]) -> list[Claim]:
    """The claim that names this test most fully. Of equals, the one that accuses least."""
    fitting = [(fit, claim) for claim in claims if (fit := _fit(claim.name, test))]
    if not fitting:
        return []
    _, best = max(fitting, key=lambda pair: (pair[0], -_STRENGTH.index(pair[1].basis)))
    return [best]


def _fit(name: str, test: TestResult) -> int:
    """How many words of the test's full name this name ends with; 0 if it is another test's."""
    given, title = _words(name), _words(test.name.rpartition("::")[2])
    for case in (_words(test.case), []):
        if not title or given[-len(title) - len(case) :] != title + case:
            continue
        # Each runner spells the file in its own way, so only the suites have to agree.
        suites = _words(test.name)[: -len(title)]
        before = given[: -len(title) - len(case)]
        shared = min(len(before), len(suites))
        if not shared or before[-shared:] == suites[-shared:]:
            in_file = sum(word in _words(test.path) for word in before[: len(before) - shared])
            return len(title) + len(case) + shared + in_file
    return 0


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
