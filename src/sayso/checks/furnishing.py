"""Making a scratch tree look like the project: its ignored files are seen, never written, never stale."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sayso.checks import pythons
from sayso.checks.mirror import CACHES, Mirror
from sayso.checks.project import OUTPUT_NAMES
from sayso.git import disk
from sayso.git.repo import Repo
from sayso.model.errors import RunError

_MAYBE_BUILT = (*OUTPUT_NAMES, "bin", "obj", "target")


def is_installed(path: Path) -> bool:
    return path.name == "node_modules" or (path / pythons.VENV_MARK).exists()


def furnish(
    repo: Repo, tree: Path, ignored: Sequence[str], without: Sequence[str], *, mounted: bool, built: bool
) -> list[Path]:
    """Copy or link the ignored paths in, and give those that are to be mounted instead.

    A tree that is `built` before its check gets none of the user's build output.
    """
    mirror, layered = Mirror(repo.root, tree), []
    prober, hidden = disk.Prober(tree), set(without)
    holding_hidden = {above for path in hidden for above in disk.parents(path)}
    pending = list(ignored)
    while pending:
        path = pending.pop()
        origin = repo.root / path
        blocked = any(prober.status(above) and not prober.is_folder(above) for above in disk.parents(path))
        if (
            blocked
            or path in hidden
            or CACHES.fullmatch(origin.name)
            or _is_rebuilt(origin, tree / path, built)
        ):
            continue
        is_folder = origin.is_dir() and not origin.is_symlink()
        if is_folder and (prober.is_folder(path) or path in holding_hidden):
            pending += [f"{path}/{name}" for name in os.listdir(origin)]
        elif prober.status(path):
            continue
        elif is_folder and mounted and origin.name not in _MAYBE_BUILT:
            layered.append(origin)
        elif mounted and origin.is_symlink():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).symlink_to(os.readlink(origin))
        else:
            mirror.lend(path, aged=True)
    return layered


def _is_rebuilt(origin: Path, place: Path, built: bool) -> bool:
    if origin.name == "target" and place.with_name("Cargo.toml").exists():
        return True
    return built and origin.name in OUTPUT_NAMES and origin.is_dir()


def link_git(repo: Repo, tree: Path, temp: Path) -> None:
    """Let a check read git as in a linked worktree, with a HEAD and an index of its own."""
    private = temp / "git"
    private.mkdir()
    for source in (repo.git_dir / "HEAD", repo.git_dir / "index", *repo.git_dir.glob("sharedindex.*")):
        if source.exists():
            shutil.copy2(source, private)
    (private / "commondir").write_bytes(os.fsencode(repo.common_dir))
    (tree / ".git").write_bytes(b"gitdir: " + os.fsencode(private))


@contextmanager
def cargo_target(tree: Path) -> Iterator[None]:
    """Keep Cargo's work on dependencies beside the scratch tree, and have it rebuild all of the project's."""
    kept, target = tree.with_name("target"), tree / "target"
    if not (tree / "Cargo.toml").is_file() or os.path.lexists(target):
        yield
        return
    if kept.is_dir():
        for product in (*kept.glob("debug/*"), *kept.glob("release/*")):
            if product.is_file():
                product.unlink()
        for source in tree.rglob("*.rs"):
            os.utime(source, follow_symlinks=False)
        kept.rename(target)
    try:
        yield
    finally:
        if target.is_dir() and not target.is_symlink():
            target.rename(kept)


def copy_ignored(source: Repo, target: Repo, pattern: str) -> None:
    """Only what git ignores, since anything else would count as part of the base, or travel with it."""
    if os.path.isabs(pattern) or ".." in Path(pattern).parts:
        raise RunError(f"worktree.copy names {pattern}, which is outside the repository")
    for origin in source.root.glob(pattern.rstrip("/")):
        path = origin.relative_to(source.root)
        if os.path.lexists(target.root / path) and not origin.is_dir():
            continue
        if source.query("check-ignore", "-q", "--", str(path)) is None:
            raise RunError(f"worktree.copy names {path}, which git does not ignore; ignore it or commit it")
        (target.root / path).parent.mkdir(parents=True, exist_ok=True)
        if origin.is_dir():
            shutil.copytree(origin, target.root / path, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(origin, target.root / path)
