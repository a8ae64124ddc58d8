"""Making a scratch tree look like the project: its ignored files are seen, never written, never stale."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.checks.mirror import CACHES, Mirror, is_installed
from sayso.checks.project import OUTPUT_NAMES
from sayso.git import disk
from sayso.git.repo import Repo
from sayso.model.errors import RunError
from sayso.sandbox.bubblewrap import can_layer

_MAYBE_BUILT = (*OUTPUT_NAMES, "bin", "obj", "target")
_SHARED_GIT_FILES = ("refs", "packed-refs", "reftable", "shallow", "info")
_NOT_FOR_A_COPY = re.compile(rb"(?im)^\s*(?:worktree|bare|extraheader)\s*=.*$|(?<=://)[^/\s@]*:[^/\s@]*@")


@contextmanager
def furnish(
    repo: Repo, tree: Path, ignored: Sequence[str], without: Sequence[str], *, mounted: bool, built: bool
) -> Iterator[list[Path]]:
    """Copy or link the ignored paths in, and give those that are to be mounted instead.

    A tree that is `built` before its check gets none of the user's build output.
    """
    with Mirror(repo.root, tree, tree.with_name("packages")) as mirror:
        yield _fill(repo, tree, mirror, ignored, without, mounted, built)


def _fill(
    repo: Repo,
    tree: Path,
    mirror: Mirror,
    ignored: Sequence[str],
    without: Sequence[str],
    mounted: bool,
    built: bool,
) -> list[Path]:
    layered = []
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
        if is_folder and path in holding_hidden and is_installed(origin) and not prober.status(path):
            mirror.lend(path)
            for each in hidden:
                if each.startswith(f"{path}/") and (tree / each).parent.resolve().is_relative_to(tree):
                    disk.delete(tree / each)
        elif is_folder and (prober.is_folder(path) or path in holding_hidden):
            pending += [f"{path}/{name}" for name in os.listdir(origin)]
        elif prober.status(path):
            continue
        elif is_folder and mounted and origin.name not in _MAYBE_BUILT and can_layer(origin):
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
    """Give the check a copy of the repository that borrows its objects, so no write reaches the user's."""
    private = temp / "git"
    (private / "objects/info").mkdir(parents=True)
    (private / "objects/info/alternates").write_bytes(os.fsencode(repo.common_dir / "objects"))
    own = [repo.git_dir / "HEAD", repo.git_dir / "index", *repo.git_dir.glob("sharedindex.*")]
    for source in (*own, *(repo.common_dir / name for name in _SHARED_GIT_FILES)):
        with suppress(FileNotFoundError, shutil.Error):  # a ref may go while it is copied
            if source.is_dir():
                shutil.copytree(source, private / source.name, ignore=_own_refs)
            else:
                shutil.copy2(source, private)
    settings = (repo.common_dir / "config").read_bytes()
    (private / "config").write_bytes(_NOT_FOR_A_COPY.sub(b"", settings))
    if (repo.git_dir / "reftable").is_dir():  # there, HEAD is no file
        (private / "HEAD").write_text(repo.query("rev-parse", "HEAD") or "ref: refs/heads/main")
    (tree / ".git").write_bytes(b"gitdir: " + os.fsencode(private))


def _own_refs(folder: str, _names: list[str]) -> list[str]:
    return ["sayso"] if os.path.basename(folder) == "refs" else []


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
        if ".git" in path.parts or (os.path.lexists(target.root / path) and not origin.is_dir()):
            continue
        if source.query("check-ignore", "-q", "--", str(path)) is None:
            raise RunError(f"worktree.copy names {path}, which git does not ignore; ignore it or commit it")
        if not (target.root / path).resolve().is_relative_to(target.root):
            raise RunError(f"worktree.copy names {path}, which a link leads outside the repository")
        (target.root / path).parent.mkdir(parents=True, exist_ok=True)
        if not origin.resolve().is_relative_to(source.root):  # it stays a link: nothing outside is copied
            (target.root / path).symlink_to(origin.resolve())
        elif origin.is_dir():
            shutil.copytree(origin, target.root / path, symlinks=True, dirs_exist_ok=True)
        else:
            shutil.copy2(origin, target.root / path)
