"""Whether a check needs the build that sayso found for it. That is measured: most suites run on sources."""

from collections.abc import Callable

from sayso.checks.runners import Plan
from sayso.model.checks import CheckRun

# Runs the check, with the build that it may not need or without.
Attempt = Callable[[Plan, bool], CheckRun]


class Builds:
    def __init__(self) -> None:
        self._is_needed: dict[str, bool] = {}  # by command

    def run(self, command: str, attempt: Attempt, plan: Plan) -> CheckRun:
        """Without the build and its old output. Only if that leaves a doubt, once more with it."""
        is_needed = self._is_needed.get(command)
        if is_needed:
            return attempt(plan, True)
        ran = attempt(plan, False)
        if not ran.unbuilt:
            return ran
        outcomes = {test.outcome for test in ran.tests}
        if not ran.exit_code and outcomes == {"pass"}:
            self._is_needed.setdefault(command, False)
            return ran
        # The work may bring the first test that needs the build, so a whole check that fails gets it.
        if is_needed is False and (plan.only is not None or not ran.exit_code):
            return ran
        built = attempt(plan, True)
        differs = _results(built) != _results(ran)
        self._is_needed[command] = differs or self._is_needed.get(command, False)
        return built


def _results(run: CheckRun) -> tuple[bool, dict[str, str]]:
    return bool(run.exit_code), {test.id: test.outcome for test in run.tests}
