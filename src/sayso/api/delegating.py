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
from sayso.api import sequels
from sayso.api.common import PathLike, Project, accepted, open_project
from sayso.flows import drive
from sayso.flows.delegate.work import DelegateRequest, Resumption
from sayso.flows.judging import findings_for_agent
from sayso.flows.requests import agent_for, check_plan, load_task
from sayso.hosting import pane as panes
from sayso.hosting import tmux
from sayso.model.agent import Turn
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.runs import lifecycle
from sayso.runs.run import Run, Watcher, pinned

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
    plan = check_plan(root, checks, hidden_checks, check_timeout)
    fields: dict[str, Any] = {"accepted": accepted(accept)}
    resumption = None
    if continue_run:
        parent, earlier = _resumed(project, continue_run, given.text if given else None)
        was = earlier.agent
        harness, model, effort, timeout = (
            was.name,
            model or was.model,
            effort or was.effort,
            timeout or was.timeout,
        )
        given, plan = sequels.joined_tasks(earlier.task, given), sequels.joined_plans(earlier.plan, plan)
        propose, allow_writes = earlier.propose and not allow_writes, earlier.allow_writes or allow_writes
        worktree, resumption = earlier.isolated, earlier.resumption
        fields |= {key: getattr(parent, key) for key in ("worktree", "checkout", "branch", "doubtful")}
        fields["parent"] = parent.id
    assert given
    request = DelegateRequest(
        task=given,
        agent=agent_for(given, project.config, harness, model, effort, timeout),
        plan=plan,
        isolated=worktree,
        propose=propose,
        allow_writes=allow_writes,
        resumption=resumption,
    )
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


def _resumed(project: Project, name: str, message: str | None) -> tuple[Record, DelegateRequest]:
    parent = project.store.get(name)
    if parent.kind != "delegate":
        raise UsageError(f"run {parent.id} is not a delegate")
    if not parent.final:
        raise UsageError(f"run {parent.id} is still {parent.state}")
    earlier = pinned(Path(parent.dir), "request", DelegateRequest)
    with closing(lifecycle.reopen(project.store, parent.id)) as run:
        turns = [turn for turn in run.results("turn", Turn).values() if turn.thread]
    resumption = earlier.resumption or Resumption(message="", turn=None, before=None, after=None)
    if parent.after and parent.verdict != "tree-changed":  # a breach is no work to build on
        resumption = replace(resumption, before=parent.before, after=parent.after)
    cause = findings_for_agent(parent) or parent.error or ""
    resumption = replace(
        resumption,
        message=message or f"The last run on this task ended as `{parent.verdict}`.\n\n{cause}",
        turn=turns[-1] if turns else resumption.turn,
    )
    return parent, replace(earlier, resumption=resumption, isolated=earlier.isolated and not parent.isolated)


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
