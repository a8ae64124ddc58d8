"""The GitHub loop: labelled issues become pull requests."""

import threading

from sayso.fleet.poll import controls, passes
from sayso.fleet.poll.passes import operator_project
from sayso.flows.shared.project import PathLike
from sayso.model.record import Record
from sayso.runs.run import Watcher

INTERVAL = 30.0
JOBS = 2


def loop_start(
    issue: str | int,
    *,
    harness: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Start a labelled issue. It then waits at its first gate, with these choices ticked."""
    return controls.start(operator_project(cwd, watcher), issue, harness, model, effort)


def loop_once(*, cwd: PathLike | None = None, watcher: Watcher | None = None) -> list[Record]:
    """One pass: take in what happened on GitHub, and advance each item until it waits or ends."""
    return passes.once(operator_project(cwd, watcher))


def loop_serve(
    *,
    interval: float = INTERVAL,
    jobs: int = JOBS,
    stop: threading.Event | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> None:
    """Poll until `stop` is set. Each item works in a process of its own, which outlives this one."""
    passes.serve(operator_project(cwd, watcher), interval, jobs, stop or threading.Event())


def loop_status(issue: str | int | None = None, *, cwd: PathLike | None = None) -> list[Record]:
    """The latest run of each item, newest first, with any dialog that waits for the operator."""
    return controls.status(operator_project(cwd, None), issue)


def loop_stop(issue: str | int, *, cwd: PathLike | None = None) -> Record:
    """End the item. Its worktree, branch and pull request stay."""
    return controls.stop(operator_project(cwd, None), issue)


def loop_attach(issue: str | int, *, cwd: PathLike | None = None) -> list[str]:
    """The command that joins the item's tmux session, with the agent resumed in it if it had gone."""
    return controls.attach(operator_project(cwd, None), issue)
