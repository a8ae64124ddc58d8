"""Judging work that is already there, and measuring a run again."""

import os
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from sayso.files import read_text
from sayso.flows.check.flow import CheckRequest, resolve_base
from sayso.flows.shared.project import PathLike, accepted, open_project
from sayso.flows.shared.requests import check_plan, load_task, require_positive
from sayso.git.core.repo import Repo
from sayso.model.errors import RunError, UsageError
from sayso.model.record import Outputs, Record
from sayso.model.snapshot import Snapshot
from sayso.model.task import Task
from sayso.parsing.paths import relative
from sayso.runs import lifecycle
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
    if base and start:
        raise UsageError("give a base or a starting snapshot, not both")
    require_positive("the budget", budget)
    project = open_project(cwd, watcher)
    root = project.repo.root
    plan = check_plan(root, checks, hidden_checks, check_timeout)
    commit = resolve_base(project.repo, base) if base else None
    task_file, report_file = (project.path(given) if given else None for given in (task, report))
    fields = {"accepted": accepted(accept), "outputs": Outputs(task=str(task_file) if task_file else None)}
    try:
        asked = load_task(task_file, root) if task_file else Task()
        answer = read_text(report_file, "report", RunError) if report_file else None
    except RunError as error:
        with closing(project.create("check", "check", None, writes=False, **fields)) as run:
            lifecycle.finish(run, "error", str(error))
        return run.record
    given = (relative(str(path), root) for path in (task_file, report_file) if path)
    own = [path for path in given if not os.path.isabs(path)]
    request = CheckRequest(
        task=asked, plan=plan, base=commit, start=start, answer=answer, own=own, budget=budget
    )
    return project.start("check", asked.title or "check", request, background, **fields)


def verify(run: str = "last", *, cwd: PathLike | None = None) -> "Verification":
    """Measure a run again from its pinned snapshots, and say where its record differs."""
    from sayso.flows.check import verify as flow

    store = Store(Repo.discover(cwd))
    return flow.verify(store, store.get(run))
