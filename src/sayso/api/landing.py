"""Merging runs' changes into the current branch, and clearing up afterwards."""

from collections.abc import Sequence

from sayso.flows.gc import Cleanup, Collector
from sayso.flows.land import land_runs
from sayso.flows.shared.project import PathLike
from sayso.git.core.repo import Repo
from sayso.model.errors import UsageError
from sayso.model.record import Record
from sayso.runs.run import Watcher
from sayso.runs.store import Store


def land(
    runs: Sequence[str] = (),
    *,
    proven: bool = False,
    accept: Sequence[str] = (),
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> list[Record]:
    """Commit each run's change on the current branch, if the merged tree passes the checks of them all.

    `proven` adds every run that is proven, or has a verdict in `accept`, and is not landed yet.
    In each run's record, `landed` is the commit, or `error` says why it was refused.
    """
    return land_runs(Store(Repo.discover(cwd)), runs, proven, accept, watcher)


def gc(
    *,
    older_than: float | None = None,
    dry_run: bool = False,
    force: bool = False,
    cwd: PathLike | None = None,
) -> Cleanup:
    """Remove sayso's idle worktrees and branches whose content a ref holds, and bound its caches.

    Records stay, unless they ended more than `older_than` days ago. One that has the only copy of
    something of the user's goes only with `force`.
    """
    if older_than is not None and not older_than >= 0:
        raise UsageError("--older-than takes a number of days, 0 or more")
    return Collector(Store(Repo.discover(cwd)), dry_run, force).collect(older_than)
