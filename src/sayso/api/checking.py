"""Judging work that is already there, and measuring a run again."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sayso.flows.check.start import start_check
from sayso.flows.shared.project import PathLike, open_project
from sayso.flows.shared.requests import RunOptions
from sayso.git.core.repo import Repo
from sayso.model.record import Record
from sayso.model.snapshot import Snapshot
from sayso.runs.run import Watcher
from sayso.runs.store import Store

if TYPE_CHECKING:
    from sayso.flows.check.verify import Verification


def check(
    base: str | None = None,
    *,
    task: PathLike | None = None,
    report: PathLike | None = None,
    checks: Sequence[str] = (),
    hidden_checks: Sequence[str] = (),
    suite: bool = True,
    challenge: bool | None = None,
    challenger: str | None = None,
    check_timeout: float | None = None,
    start: Snapshot | None = None,
    budget: float | None = None,
    accept: Sequence[str] = (),
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Judge the working tree against the commit `base`, or against the snapshot `start`.

    With neither: against HEAD, or on a clean tree the default branch's merge base. With a `budget`
    of seconds, suites run only the tests near the change, and a check that overruns decides nothing.
    """
    options = RunOptions(
        checks=checks,
        hidden_checks=hidden_checks,
        suite=suite,
        check_timeout=check_timeout,
        challenge=challenge,
        challenger=challenger,
        accept=accept,
        background=background,
    )
    project = open_project(cwd, watcher)
    return start_check(project, options, base=base, start=start, task=task, report=report, budget=budget)


def verify(run: str = "last", *, cwd: PathLike | None = None) -> "Verification":
    """Measure a run again from its pinned snapshots, and say where its record differs."""
    from sayso.flows.check import verify as flow

    store = Store(Repo.discover(cwd))
    return flow.verify(store, store.get(run))
