"""sayso's own git repository, which holds all that the user has not committed.

No ref of the user's leads here, so no push, bundle or clone carries it. A pin is a ref of this repository:
what it names is kept, whatever becomes of the user's branches and objects.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from sayso.files import locked, write_atomically
from sayso.git.core import disk, links, trees
from sayso.git.core.repo import Repo, lines

# Whatever the user's own refs hold is among the user's objects. HEAD may be unborn.
NOT_THE_USERS = ("--ignore-missing", "--not", "HEAD", "--branches", "--tags", "--remotes")
# Pins are read as files, and only sayso knows which other objects are in use.
_CONFIG = """[core]
repositoryformatversion = 1
bare = true
[gc]
packRefs = false
[extensions]
preciousObjects = true
"""


def lock_file(repo: Repo) -> Path:
    return repo.store / "lock"


def in_use(repo: Repo) -> AbstractContextManager[None]:
    """Nothing is reclaimed during the block, so what it writes is still there when it pins."""
    repo.make_store()
    return locked(lock_file(repo), shared=True)


def pin(repo: Repo, targets: Mapping[str, str]) -> None:
    """Keep these objects, and all that they hold, under names that start with `refs/sayso/`."""
    if not targets:
        return
    with in_use(repo):
        if links.refresh(repo):
            repacked_file(repo).touch()
        for name, target in targets.items():
            _describe(repo, trees.is_sha256(target))
            if pinned(repo, name) != target:
                write_atomically(repo.store / name, f"{target}\n")


def repacked_file(repo: Repo) -> Path:
    """While it exists, the links may hold packs that the user's git has replaced."""
    return repo.store / "repacked"


def _describe(repo: Repo, sha256: bool) -> None:
    """Let `git --git-dir` open the store, for a user who wants a file back."""
    if not (repo.store / "HEAD").exists():
        write_atomically(repo.store / "config", _CONFIG + ("objectFormat = sha256\n" if sha256 else ""))
        write_atomically(repo.store / "HEAD", "ref: refs/heads/unused\n")


def pinned(repo: Repo, name: str) -> str | None:
    try:
        return (repo.store / name).read_text().strip()
    except FileNotFoundError:
        return None


def pins(repo: Repo, under: str = "refs/sayso") -> dict[str, str]:
    """Each pin in that folder of names, with its object."""
    found = {}
    for folder, _, files in os.walk(repo.store / under):
        for file in files:
            name = os.path.relpath(f"{folder}/{file}", repo.store)
            if not file.startswith(".") and (target := pinned(repo, name)):
                found[name] = target
    return found


def unpin(repo: Repo, name: str) -> None:
    """Drop a pin, or a whole folder of them."""
    with suppress(FileNotFoundError):
        disk.delete(repo.store / name)


def publish(repo: Repo, objects: Iterable[str]) -> None:
    """Copy commits or blobs, with exactly what they hold, to the user's objects.

    This comes before a ref or the index of the user's names any of them.
    """
    listing = ("rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin")
    if lacking := repo.git(*listing, *NOT_THE_USERS, stdin=lines(objects)):
        pack = repo.git("pack-objects", "-q", "--stdout", "--window=0", "--no-reuse-delta", stdin=lacking)
        repo.git("unpack-objects", "-q", stdin=pack)
