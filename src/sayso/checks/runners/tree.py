"""Looking through the tree that a check ran in."""

import os
from pathlib import Path

from sayso import process
from sayso.languages import files


def files_named(root: Path, *patterns: str) -> list[Path]:
    """Outside hidden folders and dependencies. Each script without tests pays for it, so `find` looks."""
    skipped = [word for name in files.foreign_folders() for word in ("-o", "-name", name)]
    folders = ["-type", "d", "(", "-name", ".?*", *skipped, ")", "-prune"]
    names = [word for pattern in patterns for word in ("-o", "-name", pattern)][1:]
    found = process.capture(
        ["find", ".", *folders, "-o", "-type", "f", "(", *names, ")", "-print0"], cwd=root
    )
    return [root / os.fsdecode(path) for path in found.stdout.split(b"\0")[:-1]]


def relative(path: str, *roots: Path) -> str:
    """From the tree's root, or unchanged if it lies elsewhere."""
    for root in map(str, roots):
        if path == root or path.startswith(root + os.sep):
            return path[len(root) + 1 :] or "."
    return path
