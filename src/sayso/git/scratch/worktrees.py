"""The worktrees and branches that sayso makes."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from sayso.files import locked, write_atomically
from sayso.git.core import disk, index, settings, store, trees
from sayso.git.core.repo import Repo, split
from sayso.git.snapshot import private_index
from sayso.git.snapshot.snapshots import CHECKOUT_NOTE
from sayso.model.errors import RunError, SaysoError, UsageError


def branch_name(name: str) -> str:
    return f"sayso/{name}"


def path_of(repo: Repo, name: str) -> Path:
    return disk.worktrees_folder(repo) / name.replace("/", "+")


def preflight(repo: Repo) -> list[str]:
    """Refuse, before any launch, a repository whose worktrees cannot work. Gives what to tell the user."""
    if repo.commit("HEAD") is None:
        raise UsageError("a worktree starts from a commit, and this repository has none yet")
    if repo.commit("refs/heads/sayso"):
        raise UsageError("the branch `sayso` is in the way of sayso's own (`sayso/...`); rename it")
    if not shutil.which("git-lfs") and (paths := split(repo.git("ls-files", "-z", ":(attr:filter=lfs)"))):
        raise UsageError(f"{paths[0]} is kept in Git LFS, and `git-lfs` is not on PATH; install Git LFS")
    return [
        f"the submodule {path} is not checked out here, so it is empty in worktrees too"
        for path in _submodules(repo, "HEAD")
        if not index.submodule(repo, path)
    ]


def create(repo: Repo, name: str, base: str) -> Repo:
    """A worktree on the new branch `sayso/NAME` at `base`. Asked again, it gives the one that it made."""
    root = path_of(repo, name)
    if (root / ".git").is_file() and (_git_dir(root) / CHECKOUT_NOTE).exists():
        return Repo(root, _git_dir(root), repo.common_dir)
    commit = repo.commit(base)
    if commit is None:
        preflight(repo)
        raise RunError(f"cannot make a worktree: `{base}` is not a commit")
    store.publish(repo, [commit])
    _register(repo, name, commit)
    try:
        made = Repo(root, _git_dir(root), repo.common_dir)
        _fill(repo, repo, made, commit)
        write_atomically(made.git_dir / CHECKOUT_NOTE, os.fsencode(repo.root))  # last: it marks it as made
    except (SaysoError, OSError) as cause:
        remove(repo, name)
        preflight(repo)
        raise RunError(f"cannot make a worktree: {cause}") from cause
    return made


def _git_dir(root: Path) -> Path:
    return (root / os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir: ").rstrip("\n")).resolve()


def _register(repo: Repo, name: str, commit: str) -> None:
    """Git's list of worktrees takes one writer at a time. The slow part, the checkout, needs no lock."""
    root, branch = path_of(repo, name), branch_name(name)
    root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    repo.home.mkdir(mode=0o700, exist_ok=True)
    command = ("worktree", "add", "--quiet", "--no-checkout", "--no-track", "-b", branch, str(root), commit)
    with locked(repo.home / "worktrees.lock"):
        if not root.exists() and repo.query(*command) is not None:
            return
        tip = repo.commit(f"refs/heads/{branch}")
        if tip and not repo.is_ancestor(tip, commit):
            raise RunError(f"the branch {branch} already holds other work; rename or delete it")
        _remove(repo, name, keep_branch=False)  # what an interrupted attempt left
        try:
            repo.git(*command)
        except RunError as cause:
            _remove(repo, name, keep_branch=False)
            preflight(repo)
            raise RunError(f"cannot make a worktree: {cause}") from cause


def _fill(top: Repo, source: Repo, made: Repo, commit: str) -> None:
    env = settings.without_planted_filters(top, {"checkout.workers": "0"})
    made.git("read-tree", "--reset", "-u", commit, env=env)
    for path, target in _submodules(made, commit).items():
        if (inner := index.submodule(source, path)) and (made.root / path).is_dir():
            _fill(top, inner, _clone(inner, made.root / path, target), target)


def _submodules(repo: Repo, commit: str) -> dict[str, str]:
    entries = trees.entries(repo, commit) if (repo.root / ".gitmodules").exists() else {}
    return {path: entry.id for path, entry in entries.items() if entry.mode == trees.SUBMODULE}


def _clone(source: Repo, root: Path, commit: str) -> Repo:
    """From the main checkout's copy, so that no network is needed."""
    if not source.commit(commit):
        raise RunError(f"the submodule {source.root} lacks commit {commit[:12]}; run `git submodule update`")
    source.git("clone", "--quiet", "--no-checkout", "--origin=origin", "--", str(source.git_dir), str(root))
    clone = Repo(root, root / ".git", root / ".git")
    clone.git("update-ref", "--no-deref", "HEAD", commit)
    if (source.git_dir / "lfs").is_dir():
        clone.git("config", "lfs.storage", str(source.git_dir / "lfs"))
    if url := source.query("config", "remote.origin.url"):
        clone.git("config", "remote.origin.url", url)
    return clone


def remove(repo: Repo, name: str, keep_branch: bool = False) -> None:
    """Remove the worktree, whatever it holds, and its branch. The caller makes sure that nothing is lost."""
    with locked(repo.home / "worktrees.lock"):
        _remove(repo, name, keep_branch)


def _remove(repo: Repo, name: str, keep_branch: bool) -> None:
    root = path_of(repo, name)
    disk.delete(root)
    repo.query("worktree", "remove", "--force", "--force", str(root))  # not `prune`: others may be unmounted
    private_index.forget(repo, private_index.folder(repo._replace(root=root)))
    if not keep_branch:
        disk.delete(repo.common_dir / f"refs/heads/{branch_name(name)}.lock")
        repo.query("branch", "--quiet", "-D", branch_name(name))


def take_over(repo: Repo, original: Repo, new_path: Callable[[str], str], keep_original: bool) -> None:
    """Give a moved or copied repository its own worktrees.

    Not by `git worktree repair`, which in a copy would take them from the original.
    """
    for note in repo.common_dir.glob(f"worktrees/*/{CHECKOUT_NOTE}"):
        pointer = note.with_name("gitdir")
        source = (note.parent / os.fsdecode(pointer.read_bytes()).rstrip("\n")).resolve().parent
        if source.parent != disk.worktrees_folder(original):
            continue
        root = disk.worktrees_folder(repo) / source.name
        if source.is_dir() and not root.exists():
            root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if keep_original:
                _copy(source, root)
            else:
                source.rename(root)
        if root.is_dir():
            write_atomically(root / ".git", os.fsencode(f"gitdir: {note.parent}\n"))
        write_atomically(note, os.fsencode(new_path(os.fsdecode(note.read_bytes()))))
        write_atomically(pointer, os.fsencode(f"{root}/.git\n"))


def _copy(source: Path, root: Path) -> None:
    draft = root.parent.with_name(f"{root.parent.name}.copying")
    disk.delete(draft)
    shutil.copytree(source, draft, symlinks=True, copy_function=_copy_regular)
    (draft / ".git").unlink(missing_ok=True)  # it leads to the original
    draft.rename(root)


def _copy_regular(source: str, target: str) -> None:
    if os.path.isfile(source):  # not a socket or a pipe
        shutil.copy2(source, target)


def name_of(repo: Repo, root: Path) -> str | None:
    """The name that `create` was given for this folder, if it is one of sayso's."""
    return root.name.replace("+", "/") if root.parent == disk.worktrees_folder(repo) else None
