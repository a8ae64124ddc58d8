"""Hard links to the repository's object files.

Git never writes an object that it already has, so most of a snapshot is made of the user's own objects.
A link takes no space, and keeps the object when the user's git prunes it.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sayso.files import draft_beside, write_atomically
from sayso.git.core import disk
from sayso.git.core.repo import Repo

PACKS = "pack"
_LOOSE = [f"{number:02x}" for number in range(256)]
_FINISHED = re.compile(r"[0-9a-f]{38,62}|[^.].*\.(pack|idx)")  # unlike a file that git is still writing


def folder(repo: Repo) -> Path:
    return repo.store / "linked"


def refresh(repo: Repo) -> bool:
    """Link what is new. Says whether the repository's packs have changed."""
    source, memo = f"{repo.common_dir}/objects", folder(repo) / "seen.json"
    seen: dict[str, int] = {}
    with suppress(FileNotFoundError, ValueError):
        seen = json.loads(memo.read_bytes())
    changed = {}
    for part in (*_LOOSE, PACKS):  # packs last, since `git gc` may be moving loose objects there
        try:
            ctime = disk.settled_ctime(os.stat(f"{source}/{part}"))
        except FileNotFoundError:
            continue
        if ctime == disk.UNSURE or seen.get(part) != ctime:
            _link_new(Path(source, part), folder(repo) / part)
            changed[part] = ctime
    if changed:
        write_atomically(memo, json.dumps(seen | changed))
    return PACKS in changed


def _link_new(source: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    # Git knows a pack by its index, so `.pack` goes before `.idx`.
    for name in sorted(_names(source) - _names(target), reverse=True):
        with suppress(FileNotFoundError):
            link(f"{source}/{name}", f"{target}/{name}")


def link(source: Path | str, target: Path | str) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        return
    except FileNotFoundError:
        raise
    except OSError:  # another file system, one without hard links, or another user's file
        with draft_beside(Path(target)) as draft:
            shutil.copy2(source, draft)


def _names(place: Path) -> set[str]:
    try:
        return set(filter(_FINISHED.fullmatch, os.listdir(place)))
    except FileNotFoundError:
        return set()


def object_files(objects: Path) -> Iterator[str]:
    """The loose objects, packs and pack indexes of an object folder, as relative paths."""
    for part in (*_LOOSE, PACKS):
        for name in _names(objects / part):
            yield f"{part}/{name}"


def orphans(repo: Repo) -> set[str]:
    """The links whose file the repository no longer has. These do take space."""
    return set(object_files(folder(repo))) - set(object_files(repo.common_dir / "objects"))
