"""Per-test results from a check command that is run unchanged."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sayso.checks.runners.plan import Plan
from sayso.model.checks import Observed

__all__ = ["Observation", "Plan", "observe"]


class Observation:
    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = dict(env)

    def feed(self, chunk: bytes) -> None:
        """Take the next piece of the check's output."""

    def results(self) -> Observed:
        """Call once the check has ended, before leaving the block."""
        return Observed()


@contextmanager
def observe(
    command: str, root: Path, seen_as: Path, temp: Path, env: Mapping[str, str], plan: Plan
) -> Iterator[Observation]:
    """Watch the test runners that `command` starts, when it is run with the observation's `env`.

    `root` is a scratch copy of the tree, which may be written; the check sees it at `seen_as`.
    `temp` is a folder that the check can write and execute from, at the same path.
    `env` is the check's whole environment: nothing may change it afterwards.
    """
    yield Observation(env)
