"""How experiments ask for runs. Nothing else in the judge may."""

from collections.abc import Sequence
from typing import Protocol

from sayso.judge.run_results import Results
from sayso.judge.run_spec import RunSpec
from sayso.model.checks import CheckRun


class Runner(Protocol):
    def run(self, specs: Sequence[RunSpec]) -> list[CheckRun]:
        """Run these side by side. A run that was asked for before is not made again."""

    def finished(self, spec: RunSpec) -> CheckRun | None:
        """That run's result, if there is one without waiting."""


def measure(runner: Runner, specs: Sequence[RunSpec]) -> list[Results]:
    return [Results(spec, run) for spec, run in zip(specs, runner.run(specs), strict=True)]
