"""Delegating a task."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sayso import process
from sayso.flows.delegate.work import DelegateRequest, Resumption
from sayso.flows.shared import drive
from sayso.flows.shared.judging import findings_for_agent
from sayso.flows.shared.project import PathLike, Project, accepted, open_project
from sayso.flows.shared.requests import RunOptions, check_plan, load_task
from sayso.flows.task import resume
from sayso.harnesses.interactive import pane as panes
from sayso.harnesses.interactive import tmux
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.model.task import Task
from sayso.runs import lifecycle
from sayso.runs.pins import pinned
from sayso.runs.run import Run, Watcher

_FILE_NAME = re.compile(r"\S+\.(md|markdown|txt)", re.IGNORECASE)


def delegate(
    task: PathLike | None = None,
    *,
    variables: Mapping[str, str] | None = None,
    harness: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    checks: Sequence[str] = (),
    hidden_checks: Sequence[str] = (),
    suite: bool = True,
    timeout: float | None = None,
    check_timeout: float | None = None,
    worktree: bool = False,
    propose: bool = False,
    allow_writes: bool = False,
    pane: bool = False,
    continue_run: str | None = None,
    accept: Sequence[str] = (),
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Hand a task, as a file or as text, to a read-only agent that proposes a diff and asks when it must.

    A record that is `waiting` holds a question for `reply`. With `pane`, as with `background`, this returns
    at once. With `continue_run`, `task` is what to tell that run's agent, and its checks and modes stay.
    """
    if propose and allow_writes:
        raise UsageError("--propose changes nothing, so it takes no --allow-writes")
    if pane and not tmux.installed():
        raise UsageError("--pane needs tmux, which is not on PATH")
    if task is None and not continue_run:
        raise UsageError("give a task, as a file or as text")
    if continue_run and (harness or worktree or propose):
        raise UsageError("--continue keeps the run's harness, tree and --propose, so it takes none of them")
    project = open_project(cwd, watcher)
    root = project.repo.root
    given = None if task is None else load_task(_source(project, task), root, variables)
    plan = check_plan(root, checks, hidden_checks, check_timeout, suite)
    options = RunOptions(given, plan, harness, model, effort, timeout)
    fields: dict[str, Any] = {"accepted": accepted(accept)}
    if continue_run:
        parent = resume.find_ended(project, continue_run)
        request = _continued(project, parent, options, allow_writes)
        fields |= resume.inherited(parent, same_change=True) | {"parent": parent.id}
    else:
        request = _request(project, options, isolated=worktree, propose=propose, allow_writes=allow_writes)
    if request.isolated:
        project.require_worktrees()
    writes = not (request.isolated or request.propose)
    run = project.create(
        "delegate", request.task.title, request, writes=writes, agent=request.agent, **fields
    )
    return _launch_beside_a_pane(project, run) if pane else drive.launch(run, background)


def say(record: Record, line: str) -> None:
    """Leave a line for a running delegate. Its agent gets it when the present turn ends."""
    panes.post(Path(record.dir), line)


def unheard(record: Record) -> list[str]:
    """The lines that came too late for a run that has ended."""
    return panes.collect(Path(record.dir))


def _source(project: Project, task: PathLike) -> Path | str:
    """A mistyped file name must not reach the agent as the whole task."""
    if isinstance(task, Path) or _FILE_NAME.fullmatch(task):
        return project.path(task)
    path = project.cwd / os.path.expanduser(task)
    return path if os.path.exists(path) and not os.path.isdir(path) else task


def _request(project: Project, options: RunOptions, **modes: Any) -> DelegateRequest:
    assert options.task
    return DelegateRequest(task=options.task, agent=options.agent(project.config), plan=options.plan, **modes)


def _continued(project: Project, parent: Record, options: RunOptions, allow_writes: bool) -> DelegateRequest:
    if parent.kind != "delegate":
        raise UsageError(f"run {parent.id} is not a delegate")
    earlier = pinned(Path(parent.dir), "request", DelegateRequest)
    return _request(
        project,
        resume.joined(options, earlier),
        isolated=earlier.isolated and not parent.isolated,
        propose=earlier.propose and not allow_writes,
        allow_writes=earlier.allow_writes or allow_writes,
        resumption=_resumption(project, parent, earlier.resumption, options.task),
    )


def _resumption(
    project: Project, parent: Record, earlier: Resumption | None, said: Task | None
) -> Resumption:
    resumption = earlier or Resumption(message="", turn=None, before=None, after=None)
    if parent.after and parent.verdict != "tree-changed":  # a breach is no work to build on
        resumption = replace(resumption, before=parent.before, after=parent.after)
    turns = list(resume.threaded_turns(project, parent).values())
    cause = findings_for_agent(parent) or parent.error or ""
    return replace(
        resumption,
        message=said.text if said else f"The last run on this task ended as `{parent.verdict}`.\n\n{cause}",
        turn=turns[-1] if turns else resumption.turn,
    )


def _launch_beside_a_pane(project: Project, run: Run) -> Record:
    """The run has a process of its own, so closing the pane does not end it."""
    try:
        attach = panes.open_pane(run.id, process.own_module("sayso.cli.pane", str(project.repo.root), run.id))
    except SaysoError as error:
        with closing(run):
            lifecycle.finish(run, "error", str(error))
        return run.record
    if attach:
        project.tell(f"to watch it and type to it: {shlex.join(attach)}")
    return drive.launch(run, background=True)
