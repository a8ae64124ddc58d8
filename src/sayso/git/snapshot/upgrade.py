"""From format 1, which kept snapshots among the user's objects under refs/sayso/, to the private store.

Each step can be taken twice, and the next command finishes an upgrade that was killed.
"""

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sayso.files import locked, write_atomically
from sayso.git.core import disk, links, reclaim, store
from sayso.git.core.repo import OLD_REFS, Repo, lines
from sayso.model.errors import RunError

_PARCEL = re.compile(r"sayso (task|result) \d{8}-\d{6}-\S+")  # the subject of a commit that a fleet sent


def upgrade(repo: Repo) -> None:
    repo.make_store()
    moved_file = repo.store / "upgrading"  # what the old refs named, for once they are gone
    with locked(repo.store / "upgrade.lock"):
        listing = repo.text("for-each-ref", "--format=%(refname) %(objectname)", OLD_REFS)
        old = dict(row.split(" ") for row in listing.splitlines())
        moved = {*old.values(), *(moved_file.read_text().split() if moved_file.exists() else ())}
        if moved:
            repo.upgraded_file.unlink(missing_ok=True)
            write_atomically(moved_file, lines(moved))
            store.pin(repo, old)
            for memo in repo.home.glob("views/*/memo.json"):  # format 1 did not keep what was staged
                memo.unlink(missing_ok=True)
            _delete_refs(repo, old)
            if not _evict(repo, moved):
                return
        with suppress(FileNotFoundError):
            for folder, _, _ in os.walk(repo.common_dir / OLD_REFS, topdown=False):
                if not os.listdir(folder):
                    os.rmdir(folder)
        moved_file.unlink(missing_ok=True)
        repo.upgraded_file.touch()
    if moved:
        store.repacked_file(repo).touch()
        reclaim.keep_bounded(repo)


def _delete_refs(repo: Repo, names: Collection[str]) -> None:
    for lock in (repo.common_dir / OLD_REFS).rglob("*.lock"):
        lock.unlink()
    attempt, packed = repo.store / "deleting-refs", repo.common_dir / "packed-refs.lock"
    if attempt.exists() and _was_left_by(attempt, packed):
        packed.with_suffix(".new").unlink(missing_ok=True)
        packed.unlink(missing_ok=True)
    attempt.touch()
    try:
        repo.git("update-ref", "--no-deref", "--stdin", stdin=lines(f"delete {name}" for name in names))
    except RunError:
        attempt.unlink()
        raise
    attempt.unlink()


def _was_left_by(attempt: Path, lock: Path) -> bool:
    """Whether git's lock dates from an attempt that was killed, and outlasts git's own patience."""
    stamp = disk.stamp(lock)
    if not stamp or not 0 <= lock.stat().st_mtime - attempt.stat().st_mtime < 10:
        return False
    time.sleep(1)
    return disk.stamp(lock) == stamp


def _evict(repo: Repo, tips: set[str]) -> bool:
    """Take what only the old refs held out of the repository. Says whether all of it went."""
    objects, started = repo.common_dir / "objects", time.time()
    parcels, others = _commits_and_tags(repo)
    private = _held_only_by(repo, tips | parcels, others)
    with store.in_use(repo):
        links.refresh(repo)
    if private & parcels:  # it is a cache, and must not name a commit that is gone
        disk.delete(objects / "info/commit-graph")
        disk.delete(objects / "info/commit-graphs")

    def is_wanted_again(path: Path) -> bool:
        """In place of writing an object that it has, git touches the file, as for a `git add` just now."""
        return path.exists() and started < path.stat().st_mtime <= time.time()

    for name in private:
        loose = objects / name[:2] / name[2:]
        if is_wanted_again(loose):
            return False
        loose.unlink(missing_ok=True)
    for index in sorted((objects / links.PACKS).glob("*.idx")):
        held = _listed(repo, index)
        if not private.isdisjoint(held):
            _pack_again(repo, index, [name for name in held if name not in private])
            if is_wanted_again(index.with_suffix(".pack")):
                return False
            _delete_pack(index)
    return True


def _commits_and_tags(repo: Repo) -> tuple[set[str], set[str]]:
    """A fleet's parcels, and all the others: even one that no ref holds may be a stash to bring back."""
    options = ("--batch-all-objects", "--unordered", "--batch-check=%(objecttype) %(objectname)")
    listing = repo.text("cat-file", *options, env={"GIT_OBJECT_DIRECTORY": str(repo.common_dir / "objects")})
    commits = set(re.findall(r"commit (\w+)", listing))
    parcels = set()
    if commits:
        subjects = repo.text("rev-list", "--no-walk", "--format=oneline", "--stdin", stdin=lines(commits))
        for row in subjects.split("\n"):
            commit, _, subject = row.partition(" ")
            if _PARCEL.fullmatch(subject):
                parcels.add(commit)
    return parcels, (commits - parcels) | set(re.findall(r"tag (\w+)", listing))


def _held_only_by(repo: Repo, tips: set[str], others: set[str]) -> set[str]:
    # Git leaves out the files of a commit only at the edge of a walk, so each tree is named too.
    excluded = [f"^{name}{part}" for name in others for part in ("", "^{tree}")]
    options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    the_users = ("--not", "--all", "--indexed-objects")
    return set(repo.text("rev-list", *options, *the_users, stdin=lines([*tips, *excluded])).split())


def _listed(repo: Repo, index: Path) -> list[str]:
    """The objects of a pack, in its own order."""
    rows = [row.split() for row in repo.text("show-index", stdin=index.read_bytes()).splitlines()]
    return [row[1] for row in sorted(rows, key=lambda row: int(row[0]))]


def _pack_again(repo: Repo, index: Path, staying: list[str]) -> None:
    prefix = index.with_name("pack")
    options = ("-q", "--non-empty", "--delta-base-offset", str(prefix))
    env = {"GIT_OBJECT_DIRECTORY": str(index.parents[1])}
    for name in repo.text("pack-objects", *options, stdin=lines(staying), env=env).split():
        for mark in (".keep", ".promisor"):
            if index.with_suffix(mark).exists():
                links.link(index.with_suffix(mark), f"{prefix}-{name}{mark}")


def _delete_pack(index: Path) -> None:
    """The index goes last, since a second attempt finds the pack by it."""
    for cache in index.parent.glob("multi-pack-index*"):
        disk.delete(cache)
    for path in index.parent.glob(f"{index.stem}.*"):
        if path != index:
            path.unlink()
    index.unlink()
