"""Merging runs' changes into the current branch, and clearing up afterwards."""

from collections.abc import Sequence

from sayso.flows.gc import Cleanup, Collector
from sayso.flows.land import Landing
from sayso.flows.land.changes import ACCEPTABLE
from sayso.flows.shared.project import PathLike
from sayso.git.core.repo import Repo
from sayso.masking import mask
from sayso.model.agent import Usage
from sayso.model.errors import UsageError
from sayso.model.record import Record
from sayso.runs.run import Progress, Watcher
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
    runs, accept = ([given] if isinstance(given, str) else given for given in (runs, accept))
    if not (runs or proven):
        raise UsageError("name the runs to land, or give --proven")
    if set(accept) - set(ACCEPTABLE):
        raise UsageError(f"--accept takes {', '.join(ACCEPTABLE)}")

    def doing(text: str) -> None:
        if watcher:
            watcher(Progress(mask(text), Usage(), lasting=False))

    store = Store(Repo.discover(cwd))
    ids = list(dict.fromkeys(map(store.resolve, runs)))
    return Landing(store, accept, doing).land(ids, proven)


def gc(*, older_than: float | None = None, dry_run: bool = False, cwd: PathLike | None = None) -> Cleanup:
    """Remove sayso's idle worktrees and branches whose content a ref holds, and bound its caches.

    Records stay, unless they ended more than `older_than` days ago.
    """
    if older_than is not None and not older_than >= 0:
        raise UsageError("--older-than takes a number of days, 0 or more")
    return Collector(Store(Repo.discover(cwd)), dry_run).collect(older_than)
