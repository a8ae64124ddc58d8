"""Finding the files that a shadow's index lacks, and those that earlier ignore rules hid."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from sayso.git.core import disk, shadow, trees
from sayso.git.core.repo import LITERAL, Repo, groups, split
from sayso.git.core.shadow import Shadow
from sayso.git.snapshot import state
from sayso.model.snapshot import Snapshot

_OTHERS = ("ls-files", "-z", "--others", "--exclude-standard")


def unseen(repo: Repo, view: Shadow) -> tuple[set[str], list[str]]:
    """The files that are neither indexed nor ignored, and the folders with nothing in them."""
    listed = split(view.git(*_OTHERS, "--directory", env=view.exact_case))
    if view.rules_ignore_case:
        listed = sorted(set(listed) - view.ignored(listed))
    folders = [path[:-1] for path in listed if path.endswith("/")]
    files = {path for path in listed if not path.endswith("/")} | inside(repo, view, folders)
    return files, sorted(empty for folder in folders for empty in _empty(view.work, folder))


def inside(repo: Repo, view: Shadow, folders: list[str]) -> set[str]:
    """The files that are not ignored in folders of which the index holds nothing."""
    no_index = {"GIT_INDEX_FILE": str(view.folder / "none"), **LITERAL}
    files: set[str] = set()
    for group in groups(folders):
        for path in split(view.git(*_OTHERS, "--", *group, env=no_index)):
            if path.endswith("/"):
                nested = set(_nested(repo, view, path))
                files |= nested - view.ignored(nested)
            else:
                files.add(path)
    return files


def _nested(repo: Repo, view: Shadow, folder: str) -> Iterator[str]:
    """Git stops at a repository inside the tree. Its files count like any others; its config is not read."""
    root = view.work / folder
    if is_worktree_of(repo, root):
        return
    env = {"GIT_INDEX_FILE": str(view.folder / "none"), "GIT_WORK_TREE": str(root)}
    for path in split(view.git("-C", str(root), *_OTHERS, env=env)):
        yield from _nested(repo, view, folder + path) if path.endswith("/") else [folder + path]


def is_worktree_of(repo: Repo, root: Path) -> bool:
    if not (root / ".git").is_file():
        return False
    target = os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir: ").strip()
    return (root / target).resolve().parent == repo.common_dir / "worktrees"


def _empty(root: Path, folder: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(root / folder) as listing:
        names = []
        for child in listing:
            if not child.is_dir(follow_symlinks=False):
                return
            names.append(child.name)
        if not names:
            yield folder
        for name in names:
            yield from _empty(root, f"{folder}/{name}")


def ignored_then(repo: Repo, snapshot: Snapshot, paths: Collection[str]) -> set[str]:
    """Those of `paths` that the ignore rules of the snapshot's time match."""
    if not paths:
        return set()
    places = {".gitignore", *(f"{folder}/.gitignore" for path in paths for folder in disk.parents(path))}
    rules = trees.entries(repo, snapshot.tree, places)
    then = state.load(repo, snapshot) or state.State()
    own = str(repo.common_dir / "info/exclude")
    names = sorted(then.excludes, key=lambda path: path == own)  # the last rule that matches decides
    excludes = b"\n".join(state.kept(repo, then.excludes[name]) or b"" for name in names)
    with shadow.temporary(repo, trees.is_sha256(snapshot.tree)) as past:
        past.put("info/exclude", excludes)
        trees.export(
            repo, {path: entry for path, entry in rules.items() if entry.mode != trees.LINK}, past.work
        )
        return past.ignored(paths)
