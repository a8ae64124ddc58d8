"""Per-test results from a check command that is run unchanged."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sayso.change.commands import only_reads
from sayso.checks.runners import events, junit, overrides, stage
from sayso.checks.runners.plan import Plan
from sayso.checks.runners.tally import Tally
from sayso.model.checks import Observed

__all__ = ["Observation", "Plan", "observe"]


class Observation:
    def __init__(
        self, command: str, folder: Path, root: Path, seen_as: Path, env: Mapping[str, str], plan: Plan
    ) -> None:
        self.env = stage.environment(folder, env)
        self._command = command
        self._folder = folder
        self._root = root
        self._seen_as = seen_as
        self._plan = plan
        self._printed = junit.Scanner()
        self._started = junit.clock(folder)

    def feed(self, chunk: bytes) -> None:
        """Take the next piece of the check's output."""
        self._printed.feed(chunk)

    def is_stuck(self) -> bool:
        return self._plan.patience is not None and events.is_stuck(
            self._folder / "events", self._plan.patience
        )

    def results(self) -> Observed:
        """Call once the check has ended, before leaving the block."""
        tally = Tally(self._root, self._seen_as)
        for report in events.read_reports(self._folder / "events"):
            tally.add(report)
        # Beside a hooked runner, XML is that runner's own second report, or a test's fixture.
        if not tally.tests:
            files = () if only_reads(self._command) else junit.written_reports(self._root, self._started)
            reports = [*self._printed.reports, *files]
            junit.find_sources(reports, self._root)
            for written in reports:
                tally.add(written)
        return tally.observed(selecting=self._plan.only is not None)


@contextmanager
def observe(
    command: str, root: Path, seen_as: Path, temp: Path, env: Mapping[str, str], plan: Plan
) -> Iterator[Observation]:
    """Watch the test runners that `command` starts, when it is run with the observation's `env`.

    `root` is a scratch copy of the tree, which may be written; the check sees it at `seen_as`.
    `temp` is a folder that the check can write and execute from, at the same path.
    `env` is the check's whole environment: nothing may change it afterwards.
    """
    folder = temp.resolve() / f"hooks-{os.urandom(4).hex()}"
    seen_as = seen_as.resolve()
    try:
        stage.set_out(folder, seen_as, plan)
        scripts = overrides.scripts_of(command, root)
        stage.write_shims(folder, env, overrides.programs_to_mend(scripts, root))
        with overrides.linked_into_import_path(scripts, root, folder / "python" / "sitecustomize"):
            yield Observation(command, folder, root, seen_as, env, plan)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
