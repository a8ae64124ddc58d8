"""Looking through the tree that a check ran in."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sayso import process

_FOREIGN = {"node_modules", "site-packages", "__pycache__", "vendor", "testdata"}


def project_files(root: Path) -> Iterator[os.DirEntry[str]]:
    """Regular files outside hidden folders and dependencies. No link is followed."""
    folders = [str(root)]
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield entry
                elif (
                    entry.is_dir(follow_symlinks=False)
                    and entry.name[0] != "."
                    and entry.name not in _FOREIGN
                ):
                    folders.append(entry.path)


def files_named(root: Path, pattern: str) -> list[Path]:
    """Those of `project_files` that match. Each script without tests pays for it, and `find` is quicker."""
    skipped = [word for name in _FOREIGN for word in ("-o", "-name", name)]
    folders = ["-type", "d", "(", "-name", ".?*", *skipped, ")", "-prune"]
    found = process.capture(
        ["find", ".", *folders, "-o", "-type", "f", "-name", pattern, "-print0"], cwd=root
    )
    return [root / os.fsdecode(path) for path in found.stdout.split(b"\0")[:-1]]


def relative(path: str, *roots: Path) -> str:
    """From the tree's root, or unchanged if it lies elsewhere."""
    for root in map(str, roots):
        if path == root or path.startswith(root + os.sep):
            return path[len(root) + 1 :] or "."
    return path
