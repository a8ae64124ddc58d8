"""Running the deciding tests again. One that disagrees with itself decides nothing."""

from collections.abc import Iterable

from msgspec.structs import replace

from sayso.judge.evidence import Evidence, RunSpec
from sayso.judge.rows import AFTER, Corner, Results, Row
from sayso.judge.rules.classify import FLAKY, REGRESSION, Meaning
from sayso.model.checks import TestResult

_SAMPLE = 20  # of each kind: more tests would not change the verdict
_ROUNDS_ONCE_SHAKEN = 6
_WHOLE_RUNS = 2


def early_needs(before: Results) -> list[RunSpec]:
    """The repeat of the starting tree's failures, which need not wait for the agent."""
    if before.run.timed_out or before.need.only is not None:
        return []
    if before.remainder().state == "fail":
        return [replace(before.need, repeat=1)]
    failing = _repeatable(before)
    return [replace(before.need, only=failing, repeat=1)] if failing else []


def _repeatable(before: Results) -> tuple[TestResult, ...]:
    failing = tuple(test for test in before.failing if test.name)
    return failing if len(failing) <= _SAMPLE else ()


def steadied(evidence: Evidence, before: Results, meanings: dict[Row, Meaning]) -> dict[Row, Meaning]:
    """The meanings, with FLAKY for each deciding test that does not repeat its results."""
    against = [row for row, meaning in meanings.items() if meaning.level != "note"]
    proving = [] if against else [row for row, meaning in meanings.items() if meaning.proof]
    sample = _Sample(evidence, before, {row: meanings[row] for row in (against or proving)[:_SAMPLE]})
    shaky = sample.shaky()
    if not shaky:
        return meanings
    if against:  # a test that fails only beside the others has still failed
        shaky -= sample.steady_in_whole_runs(shaky)
    rest = {row: meaning for row, meaning in meanings.items() if row not in sample.meanings}
    settled = {row: FLAKY if row in shaky else meanings[row] for row in sample.meanings}
    is_decided = len(shaky) < len(settled)
    return meanings | settled | ({} if is_decided else steadied(evidence, before, rest))


class _Sample:
    def __init__(self, evidence: Evidence, before: Results, meanings: dict[Row, Meaning]) -> None:
        self.evidence, self.before, self.meanings = evidence, before, meanings

    def shaky(self) -> set[Row]:
        """Once one test has wavered, the others must hold for several rounds."""
        found: set[Row] = set()
        rounds, done = 2 if REGRESSION in self.meanings.values() else 1, 0
        while done < rounds and (rows := [row for row in self.meanings if row not in found]):
            done += 1
            found |= self._disagreeing(rows, done, alone=True)
            rounds = _ROUNDS_ONCE_SHAKEN if found else rounds
        return found

    def steady_in_whole_runs(self, rows: set[Row]) -> set[Row]:
        steady = [row for row in self.meanings if row in rows and not row.is_whole_check]
        for repeat in range(1, _WHOLE_RUNS + 1):
            wavering = self._disagreeing(steady, repeat, alone=False)
            steady = [row for row in steady if row not in wavering]
        return set(steady)

    def _corners(self, row: Row) -> Iterable[Corner]:
        meaning = self.meanings[row]
        for corner in meaning.rests_on:
            seen = row[corner]
            if (
                seen.need is None
                or seen.state not in ("pass", "fail")
                or self.evidence.measure(seen.need)[0].timed_out
            ):
                continue
            # A whole check that passes is not run twice: that would double every wait.
            if not (row.is_whole_check and meaning.proof and corner == AFTER):
                yield corner

    def _disagreeing(self, rows: list[Row], repeat: int, alone: bool) -> set[Row]:
        cells: dict[RunSpec, list[tuple[Row, Corner]]] = {}
        for row in rows:
            for corner in self._corners(row):
                need = row[corner].need
                assert need
                cells.setdefault(replace(need, only=None, repeat=repeat), []).append((row, corner))
        needs = [self._narrowed(need, members) if alone else need for need, members in cells.items()]
        found = set()
        for need, run, members in zip(needs, self.evidence.measure(*needs), cells.values(), strict=True):
            results = Results(need, run)
            for row, corner in members:
                again = results.of(row.version(corner[0]) or row.test).state
                if again in ("pass", "fail") and again != row[corner].state and not run.timed_out:
                    found.add(row)
        return found

    def _narrowed(self, need: RunSpec, members: list[tuple[Row, Corner]]) -> RunSpec:
        if any(row.is_whole_check for row, _ in members):
            return need
        tests = {test.group: test for row, corner in members if (test := row.version(corner[0]))}
        # The old failures are repeated as one set, which can be asked for before the verdict is near.
        failing = _repeatable(self.before)
        is_covered = (
            not need.crossed and need.repeat == 1 and tests.keys() <= {test.group for test in failing}
        )
        return replace(need, only=failing if is_covered else tuple(tests.values()))
