"""Delegating a task."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sayso.flows.delegate.start import Modes, start_delegate
from sayso.flows.shared.project import PathLike
from sayso.flows.shared.requests import RunOptions
from sayso.harnesses.interactive import pane as panes
from sayso.model.record import Record
from sayso.runs.run import Watcher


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
    challenge: bool | None = None,
    challenger: str | None = None,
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
        worktree=worktree,
    )
    return start_delegate(task, options, Modes(propose, allow_writes, pane), continue_run, cwd, watcher)


def say(record: Record, line: str) -> None:
    """Leave a line for a running delegate. Its agent gets it when the present turn ends."""
    panes.post(Path(record.dir), line)


def unheard(record: Record) -> list[str]:
    """The lines that came too late for a run that has ended."""
    return panes.collect(Path(record.dir))
