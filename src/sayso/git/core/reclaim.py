"""Giving back the space in the store that no pin needs."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sayso.files import locked, try_lock
from sayso.git.core import links, store
from sayso.git.core.repo import Repo, lines
from sayso.model.errors import RunError

SLACK = 32 * 10**6  # of object files that only the links still hold
_GRACE = 14 * 86_400  # as long as git keeps an object that nothing names


def reclaim(repo: Repo, in_use_since: float) -> int:
    """Keep what is pinned, and what was written from that time on. Gives the bytes that were freed."""
    if not repo.store.is_dir():
        return 0
    with locked(store.lock_file(repo)):
        return _repack(repo, in_use_since)


def keep_bounded(repo: Repo) -> None:
    """Each full `git gc` leaves the links holding one more copy of the history. Let that go."""
    if not store.repacked_file(repo).exists() or not (lock := try_lock(store.lock_file(repo))):
        return
    # On a full disk the snapshot still stands, and `sayso gc` says what is wrong.
    with lock, suppress(RunError, OSError):
        store.repacked_file(repo).unlink()
        if _size(links.folder(repo), links.orphans(repo)) > SLACK:
            _repack(repo, time.time() - _GRACE)


def _repack(repo: Repo, in_use_since: float) -> int:
    """Every object stays readable throughout, so a kill or a reader at any step does no harm."""
    own, started = repo.store / "objects", time.time()
    loose = [name for name in links.object_files(own) if not name.startswith(links.PACKS)]
    recent = {name for name in loose if (own / name).stat().st_mtime >= in_use_since}
    links.refresh(repo)
    _adopt_orphans(repo)
    present = set(links.object_files(own))
    size = _size(own, present)

    packs = _pack_needed(repo, {name.replace("/", "") for name in recent})
    links.refresh(repo)  # the pack leaves out whatever the repository has by now
    for name in sorted(present - recent):
        path = own / name
        # In place of writing an object that it has, git touches the file that holds it.
        holder = path.with_suffix(".pack") if path.suffix else path
        is_touched = holder.exists() and holder.stat().st_mtime > started
        if path.stem not in packs and not is_touched:
            path.unlink()
    for path in (own / links.PACKS).iterdir():
        if path.suffix and not path.with_suffix(".pack").exists():
            path.unlink()
    return max(0, size - _size(own, links.object_files(own)))


def _adopt_orphans(repo: Repo) -> None:
    own, linked = repo.store / "objects", links.folder(repo)
    orphans = sorted(links.orphans(repo))
    for name in reversed(orphans):  # a pack comes before its index, and goes after it
        (own / name).parent.mkdir(exist_ok=True)
        links.link(linked / name, own / name)
    for name in orphans:
        (linked / name).unlink()


def _pack_needed(repo: Repo, recent: set[str]) -> set[str]:
    """Pack what the pins and the recent objects hold and the links lack. Gives the names of the packs."""
    roots = lines({*store.pins(repo).values(), *recent})
    options = ("--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
    listed = repo.git("rev-list", *options, *store.NOT_THE_USERS, stdin=roots).split(b"\n")[:-1]
    needed = b"".join(line + b"\n" for line in listed if line.partition(b" ")[0].decode() not in recent)
    prefix = repo.store / "objects" / links.PACKS / "pack"
    made = repo.text("pack-objects", "-q", "--local", "--non-empty", str(prefix), stdin=needed)
    return {f"pack-{name}" for name in made.split()}


def _size(folder: Path, names: Iterable[str]) -> int:
    return sum((folder / name).stat().st_blocks * 512 for name in names)
