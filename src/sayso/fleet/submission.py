"""Starting, scheduling and resuming a batch."""

from collections.abc import Callable
from importlib.util import find_spec

from sayso import harnesses
from sayso.fleet import batch as batches
from sayso.fleet import coordinator
from sayso.fleet.batch import Batch, Order
from sayso.flows.shared.project import PathLike, Project, open_project
from sayso.flows.shared.requests import require_positive
from sayso.model.errors import UsageError, needs_extra
from sayso.model.record import Record
from sayso.runs import lifecycle
from sayso.runs.run import Watcher

Observer = Callable[[list[Record]], None]


def open_for_batches(
    cwd: PathLike | None, watcher: Watcher | None, jobs: int | None, budget: int | None
) -> Project:
    if find_spec("dbos") is None:  # said before any run is made
        raise UsageError(needs_extra("batch"))
    require_positive("--jobs", jobs)
    require_positive("--budget", budget)
    project = open_project(cwd, watcher)
    lifecycle.require_writable(project.store)
    return project


def require_runnable(project: Project, order: Order) -> None:
    project.require_worktrees()
    if order.review:
        from sayso.flows.review.request import reviewers

        reviewers(project.config)


def resumed(project: Project, name: str, jobs: int | None, budget: int | None) -> Batch:
    """The saved batch, with a new run for each task that never started."""
    saved = batches.load(project.store, name, project.path(name))
    coordinator.require_idle(project.store, saved)
    saved.order.jobs, saved.order.budget = jobs or saved.order.jobs, budget or saved.order.budget
    batches.renew(project.store, saved)
    return saved


def schedule(project: Project, order: Order, when: str) -> None:
    """`when` is a cron line, or "off"."""
    from sayso.fleet import worker

    cron = None if when.lower() == "off" else when
    if cron:
        batches.read_order(project.store, project.config, order)
    worker.schedule(project.repo, project.config, order, cron)
    project.tell(
        "scheduled; `sayso worker` must be running here at the time" if cron else "the schedule is removed"
    )


def see_through(
    project: Project, saved: Batch, patient: bool, background: bool, observer: Observer | None
) -> list[Record]:
    if not project.config.queue:  # a shared queue's workers have logins of their own
        agents = {each.agent.name: each.agent for each in batches.requests_of(project.store, saved)}
        for line in filter(None, map(harnesses.payer, agents.values())):
            project.tell(line)
    if background:
        return coordinator.in_background(project.store, saved)
    return coordinator.Coordinator(project.store, saved, patient, project.tell, observer).see_through()
