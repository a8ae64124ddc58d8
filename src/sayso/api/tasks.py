"""Running a task."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sayso.flows.shared import drive
from sayso.flows.shared.outputs import adopt, explain_refusal, output_paths
from sayso.flows.shared.project import PathLike, Project, accepted, open_project
from sayso.flows.shared.requests import RunOptions, TaskRequest, check_plan, load_task
from sayso.model.errors import RunError, SaysoError, UsageError
from sayso.model.record import Outputs, Record
from sayso.runs import lifecycle
from sayso.runs.run import Run, Watcher


def run(
    task: PathLike | None = None,
    handoff: PathLike | None = None,
    status: PathLike | None = None,
    *,
    message: str | None = None,
    variables: Mapping[str, str] | None = None,
    harness: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    profile: str | None = None,
    checks: Sequence[str] = (),
    hidden_checks: Sequence[str] = (),
    suite: bool = True,
    timeout: float | None = None,
    check_timeout: float | None = None,
    worktree: bool = False,
    repair: int = 0,
    review: bool = False,
    retry: str | None = None,
    continue_run: str | None = None,
    accept: Sequence[str] = (),
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Launch an agent on the task file, or on the text `message`, and judge what it did.

    Every outcome of a launched run is in the record. UsageError means that nothing was launched.
    """
    outputs = output_paths(cwd, task, handoff, status)
    try:
        _require_one_source(task, message, retry, continue_run)
        project = open_project(cwd, watcher)
        source = Path(outputs.task) if outputs.task else message
        try:
            given = None if source is None else load_task(source, project.repo.root, variables)
        except RunError as error:
            return _unreadable(project, outputs, error)
        plan = check_plan(project.repo.root, checks, hidden_checks, check_timeout, suite)
        options = RunOptions(given, plan, harness, model, effort, timeout, profile)
        modes = {"isolated": worktree, "repairs": max(repair, 0), "review": review}
        fields = {"accepted": accepted(accept)}
        if earlier_run := retry or continue_run:
            started = _create_sequel(project, earlier_run, bool(retry), options, modes, fields)
        else:
            started = _create(project, _request(project, options, modes), fields)
        adopt(started, outputs)
    except SaysoError as error:
        explain_refusal(str(error), outputs, cwd)
        raise UsageError(str(error)) from error
    return drive.launch(started, background)


def _require_one_source(
    task: object, message: str | None, retry: str | None, continue_run: str | None
) -> None:
    if task and message is not None:
        raise UsageError("give a task file or -m TEXT, not both")
    if retry and continue_run:
        raise UsageError("give --retry or --continue, not both")
    if not (task or retry or continue_run) and message is None:
        raise UsageError("give a task file, or -m TEXT")


def _request(project: Project, options: RunOptions, modes: dict[str, Any]) -> TaskRequest:
    assert options.task
    request = TaskRequest(task=options.task, agent=options.agent(project.config), plan=options.plan, **modes)
    if request.review:
        from sayso.flows.review.request import reviewers

        reviewers(project.config)
    return request


def _create(project: Project, request: TaskRequest, fields: dict[str, Any]) -> Run:
    if request.isolated:
        project.require_worktrees()
    return project.create(
        "task", request.task.title, request, writes=not request.isolated, agent=request.agent, **fields
    )


def _create_sequel(
    project: Project,
    name: str,
    retry: bool,
    options: RunOptions,
    modes: dict[str, Any],
    fields: dict[str, Any],
) -> Run:
    from sayso.flows.task import resume

    parent, earlier = resume.find_task(project, name)
    request = _request(project, resume.joined(options, earlier), modes)
    if retry:
        request = resume.retried(project, parent, request)
    else:
        request = resume.continued(project, parent, request, options.task)
    place = {} if request.isolated else resume.inherited(parent, same_change=not retry)
    return _create(project, request, {**fields, **place, "parent": parent.id})


def _unreadable(project: Project, outputs: Outputs, error: RunError) -> Record:
    title = Path(outputs.task).stem if outputs.task else "task"
    with closing(project.create("task", title, None)) as started:
        adopt(started, outputs)
        lifecycle.finish(started, "error", str(error))
    return started.record
