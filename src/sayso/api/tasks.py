"""Running a task."""

from collections.abc import Mapping, Sequence

from sayso.flows.shared.project import PathLike
from sayso.flows.shared.requests import RunOptions
from sayso.flows.task.start import start_task
from sayso.model.record import Record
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
    suite: bool = True,
    challenge: bool | None = None,
    challenger: str | None = None,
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
        profile=profile,
        worktree=worktree,
        repair=repair,
        review=review,
    )
    return start_task((task, handoff, status), message, options, retry, continue_run, cwd, watcher)
