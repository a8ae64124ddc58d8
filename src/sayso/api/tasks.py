"""Running a task."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sayso.api.common import PathLike, Project, accepted, open_project
from sayso.api.outputs import adopt, explain_refusal, output_paths
from sayso.flows import drive
from sayso.flows.requests import TaskRequest, agent_for, check_plan, load_task
from sayso.model.errors import RunError, SaysoError, UsageError
from sayso.model.record import Outputs, Record
from sayso.runs import lifecycle
from sayso.runs.run import Watcher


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
        fields: dict[str, Any] = {"accepted": accepted(accept)}
        whole, plan = given, check_plan(project.repo.root, checks, hidden_checks, check_timeout)
        if earlier_run := retry or continue_run:
            from sayso.api import sequels

            parent, earlier = sequels.find_parent(project, earlier_run)
            whole, plan = sequels.joined_tasks(earlier.task, given), sequels.joined_plans(earlier.plan, plan)
            if harness in (None, (was := earlier.agent).name):
                harness, model, effort = was.name, model or was.model, effort or was.effort
                timeout, profile = timeout or was.timeout, profile or was.profile
        assert whole
        agent = agent_for(whole, project.config, harness, model, effort, timeout, profile)
        request = TaskRequest(
            task=whole, agent=agent, plan=plan, isolated=worktree, repairs=max(repair, 0), review=review
        )
        if earlier_run:
            request = (
                sequels.retried(project, parent, request)
                if retry
                else sequels.continued(project, parent, request, given)
            )
            fields["parent"] = parent.id
            if not request.isolated:
                fields |= {"worktree": parent.worktree, "checkout": parent.checkout, "branch": parent.branch}
        if review:
            from sayso.flows.review.request import reviewers

            reviewers(project.config)
        if request.isolated:
            project.require_worktrees()
        started = project.create(
            "task", whole.title, request, writes=not request.isolated, agent=agent, **fields
        )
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


def _unreadable(project: Project, outputs: Outputs, error: RunError) -> Record:
    title = Path(outputs.task).stem if outputs.task else "task"
    with closing(project.create("task", title, None)) as started:
        adopt(started, outputs)
        lifecycle.finish(started, "error", str(error))
    return started.record
