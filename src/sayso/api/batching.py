"""Many tasks at once, and the workers that share them."""

import threading
from collections.abc import Mapping, Sequence

from sayso.fleet import batch as batches
from sayso.fleet import submission
from sayso.fleet.submission import Observer
from sayso.flows.shared import drive
from sayso.flows.shared.project import PathLike
from sayso.flows.shared.requests import RunOptions
from sayso.model.record import Record
from sayso.runs.run import Watcher


def batch(
    paths: Sequence[PathLike],
    *,
    jobs: int | None = None,
    budget: int | None = None,
    schedule: str | None = None,
    variables: Mapping[str, str] | None = None,
    harness: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    checks: Sequence[str] = (),
    hidden_checks: Sequence[str] = (),
    suite: bool = True,
    challenge: bool | None = None,
    challenger: str | None = None,
    timeout: float | None = None,
    check_timeout: float | None = None,
    repair: int = 0,
    review: bool = False,
    accept: Sequence[str] = (),
    patient: bool = False,
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
    observer: Observer | None = None,
) -> list[Record]:
    """Run task files, or folders of them, each in its own worktree. Gives each task's run, in order.

    With `schedule` (a cron line, or "off") the batch is registered for `worker`, and nothing runs now.
    A `patient` or background batch waits out a usage limit; any other leaves those tasks queued.
    """
    project = submission.open_for_batches(cwd, watcher, jobs, budget)
    options = RunOptions(
        variables=variables,
        harness=harness,
        model=model,
        effort=effort,
        timeout=timeout,
        checks=checks,
        hidden_checks=hidden_checks,
        suite=suite,
        check_timeout=check_timeout,
        challenge=challenge,
        challenger=challenger,
        accept=accept,
        background=background,
        repair=repair,
        review=review,
    )
    order = submission.order_of(project, paths, options, jobs, budget)
    if schedule is not None:
        submission.schedule(project, order, schedule)
        return []
    saved = batches.create(project.store, project.config, order)
    return submission.see_through(project, saved, patient, background, observer)


def resume_batch(
    batch: str = "last",
    *,
    jobs: int | None = None,
    budget: int | None = None,
    patient: bool = False,
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
    observer: Observer | None = None,
) -> list[Record]:
    """Keep finished runs, attach to those still alive, and launch only what never started."""
    project = submission.open_for_batches(cwd, watcher, jobs, budget)
    saved = submission.resumed(project, batch, jobs, budget)
    return submission.see_through(project, saved, patient, background, observer)


def worker(
    *,
    jobs: int = 1,
    stop: threading.Event | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> None:
    """Take tasks from the config's `queue`, and start scheduled batches, until a signal or `stop`."""
    from sayso.fleet.worker import Worker

    project, stopping = submission.open_for_batches(cwd, watcher, jobs, None), stop or threading.Event()
    with drive.signals_stop(lambda _: stopping.set()):
        Worker(project.store, project.config, jobs, project.tell).serve(stopping)
