"""Many tasks at once, and the workers that share them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec

from sayso.fleet import batch as batches
from sayso.fleet import coordinator
from sayso.fleet.batch import Batch, Order
from sayso.flows.shared import drive
from sayso.flows.shared.project import PathLike, Project, accepted, open_project
from sayso.flows.shared.requests import check_plan, require_positive
from sayso.model.errors import UsageError, needs_extra
from sayso.model.record import Record
from sayso.runs import lifecycle
from sayso.runs.run import Watcher

Observer = Callable[[list[Record]], None]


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
    project = _open(cwd, watcher, jobs, budget)
    if not paths or isinstance(paths, str):
        raise UsageError("give a list of task files or folders")
    order = Order(
        paths=[str(project.path(path)) for path in paths],
        variables=dict(variables or {}),
        harness=harness,
        model=model,
        effort=effort,
        timeout=timeout,
        plan=check_plan(project.repo.root, checks, hidden_checks, check_timeout),
        repairs=max(repair, 0),
        review=review,
        accepted=accepted(accept),
        jobs=jobs,
        budget=budget,
    )
    project.require_worktrees()
    if review:
        from sayso.flows.review.request import reviewers

        reviewers(project.config)
    if schedule is not None:
        _schedule(project, order, None if schedule.lower() == "off" else schedule)
        return []
    return _go(project, batches.create(project.store, project.config, order), patient, background, observer)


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
    project = _open(cwd, watcher, jobs, budget)
    saved = batches.load(project.store, batch, project.path(batch))
    coordinator.require_idle(project.store, saved)
    saved.order.jobs, saved.order.budget = jobs or saved.order.jobs, budget or saved.order.budget
    batches.renew(project.store, saved)
    return _go(project, saved, patient, background, observer)


def worker(
    *,
    jobs: int = 1,
    stop: threading.Event | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> None:
    """Take tasks from the config's `queue`, and start scheduled batches, until a signal or `stop`."""
    from sayso.fleet.worker import Worker

    project, stopping = _open(cwd, watcher, jobs, None), stop or threading.Event()
    with drive.signals_stop(lambda _: stopping.set()):
        Worker(project.store, project.config, jobs, project.tell).serve(stopping)


def _open(cwd: PathLike | None, watcher: Watcher | None, jobs: int | None, budget: int | None) -> Project:
    if find_spec("dbos") is None:  # said before any run is made
        raise UsageError(needs_extra("batch"))
    require_positive("--jobs", jobs)
    require_positive("--budget", budget)
    project = open_project(cwd, watcher)
    lifecycle.require_writable(project.store)
    return project


def _schedule(project: Project, order: Order, cron: str | None) -> None:
    from sayso.fleet.worker import schedule

    if cron:
        batches.read_order(project.store, project.config, order)
    schedule(project.repo, project.config, order, cron)
    project.tell(
        "scheduled; `sayso worker` must be running here at the time" if cron else "the schedule is removed"
    )


def _go(
    project: Project, saved: Batch, patient: bool, background: bool, observer: Observer | None
) -> list[Record]:
    if background:
        return coordinator.in_background(project.store, saved)
    return coordinator.Coordinator(project.store, saved, patient, project.tell, observer).see_through()
