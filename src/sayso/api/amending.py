"""Giving a finished run a new verdict."""

from collections.abc import Sequence

from sayso.flows.amend import start
from sayso.flows.shared.project import PathLike, open_project
from sayso.model.record import Record
from sayso.runs.run import Watcher


def challenge(
    run: str = "last",
    *,
    challenger: str | None = None,
    dismiss: Sequence[str] = (),
    keep: bool = False,
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Have a second agent try to break a finished run's work with tests. The run gets the new verdict.

    With `dismiss` (names of objections, or "all") or `keep`, no agent runs: those objections are overruled,
    and the challenger's passing tests become part of the change.
    """
    return start.challenge(open_project(cwd, watcher), run, challenger, dismiss, keep, background)


def judge(
    run: str = "last",
    *,
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Judge a finished run's change again by today's config, with no agent turn."""
    return start.judge(open_project(cwd, watcher), run, background)
