"""Copies of the ignored files, which no snapshot holds, for while an agent's command may write them."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.files import write_atomically
from sayso.git.core import disk
from sayso.git.core.repo import join, split
from sayso.languages.files import is_cache, is_installed

FOLDER = "ignored"  # in the run's folder
_LISTING = "ignored.list"
_BUDGET = 256 << 20
_BLOCK = 4096  # what the smallest file costs


@contextmanager
def kept(root: Path, ignored: list[str], run_folder: Path) -> Iterator[list[str]]:
    """Keep the first version of each file that the block changes. Gives the paths too large for that."""
    budget, too_large, copies = _BUDGET, [], []
    for size, path, files in sorted(_measured(root, path) for path in ignored):
        if size > budget:
            too_large.append(path)
            continue
        budget -= size
        copies += [file for file in files if not os.path.lexists(run_folder / FOLDER / file)]
    for file in copies:
        (run_folder / FOLDER / file).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileNotFoundError, PermissionError):
            shutil.copy2(root / file, run_folder / FOLDER / file)
    yield too_large
    for file in copies:
        if not _differs(root / file, run_folder / FOLDER / file):
            (run_folder / FOLDER / file).unlink()
    if not any(_files(run_folder / FOLDER, ".")):
        disk.delete(run_folder / FOLDER)


def changed(root: Path, run_folder: Path) -> list[str]:
    """The files that are no longer as the run's copies have them."""
    folder = run_folder / FOLDER
    return sorted(file for file in _files(folder, ".") if _differs(root / file, folder / file))


def note_present(run_folder: Path, ignored: list[str]) -> None:
    """A deleted file leaves no trace, so the run keeps the names that it found at first."""
    if not (run_folder / _LISTING).exists():
        write_atomically(run_folder / _LISTING, join(ignored))


def gone(root: Path, run_folder: Path) -> set[str]:
    listing = run_folder / _LISTING
    found = split(listing.read_bytes()) if listing.exists() else []
    return {path for path in found if not os.path.lexists(root / path)}


def _differs(file: Path, copy: Path) -> bool:
    with suppress(OSError):
        return not filecmp.cmp(file, copy, shallow=False)
    return True


def _measured(root: Path, path: str) -> tuple[int, str, list[str]]:
    size, files = 0, []
    for file in _files(root, path):
        size += max(_BLOCK, (root / file).stat().st_size)
        files.append(file)
        if size > _BUDGET:
            break
    return size, path, files


def _files(root: Path, path: str) -> Iterator[str]:
    """Less the packages and caches, which their tools can make again."""
    place = root / path
    if place.is_symlink() or is_cache(place.name):
        return
    if place.is_file():
        yield os.path.normpath(path)
        return
    is_open = place.is_dir() and os.access(place, os.R_OK | os.X_OK)
    if is_open and not (is_installed(place) or (place / "CACHEDIR.TAG").exists()):
        for name in os.listdir(place):
            yield from _files(root, f"{path}/{name}")
