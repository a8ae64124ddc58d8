"""Making a scratch tree look like the project: its ignored files are seen, never written, never stale."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from sayso import languages
from sayso.checks.mirror import Mirror
from sayso.git.core import disk
from sayso.git.core.repo import Repo
from sayso.languages.files import is_build_output, is_cache, is_installed, is_litter, matches
from sayso.model.errors import RunError
from sayso.sandbox import Confinement
from sayso.sandbox.bubblewrap import can_layer
from sayso.sandbox.logins import without_url_logins

_FEW_FILES, _FEW_BYTES = 500, 16 << 20
_SHARED_GIT_FILES = ("refs", "packed-refs", "reftable", "shallow", "info")
_NOT_FOR_A_COPY = re.compile(r"(?im)^\s*(?:worktree|bare|extraheader)\s*=.*$")


@contextmanager
def furnish(
    repo: Repo,
    tree: Path,
    ignored: Sequence[str],
    without: Sequence[str],
    *,
    confinement: Confinement | None,
    built: bool,
) -> Iterator[list[Path]]:
    """Copy the ignored paths in, and give those that are to be mounted instead.

    A tree that is `built` before its check gets none of the user's build output.
    """
    layered, mounted = [], bool(confinement and confinement.mounts)
    seen_as, shelf = repo.root if mounted else tree, tree.with_name("packages")
    with Mirror(repo.root, tree, seen_as, shelf, links=confinement is not None) as mirror:
        for path in _wanted(repo.root, tree, ignored, set(without), built):
            origin = repo.root / path
            hidden_inside = [tree / each for each in without if each.startswith(f"{path}/")]
            if mounted and origin.is_symlink():
                (tree / path).parent.mkdir(parents=True, exist_ok=True)
                (tree / path).symlink_to(os.readlink(origin))
            elif mounted and not hidden_inside and _takes_a_layer(origin):
                layered.append(origin)
            else:
                mirror.lend(path, aged=True)
                for each in hidden_inside:
                    if each.parent.resolve().is_relative_to(tree):
                        disk.delete(each)
        yield layered


def _takes_a_layer(origin: Path) -> bool:
    return origin.is_dir() and _is_worth_mounting(origin) and can_layer(origin)


def _wanted(root: Path, tree: Path, ignored: Sequence[str], hidden: set[str], built: bool) -> list[str]:
    """The ignored paths that the tree has room for. A folder is split where a part of it must stay out."""
    holding_hidden = {above for path in hidden for above in disk.parents(path)}
    prober, pending, wanted = disk.Prober(tree), list(ignored), []
    while pending:
        origin = root / (path := pending.pop())
        blocked = any(prober.status(above) and not prober.is_folder(above) for above in disk.parents(path))
        if blocked or path in hidden or is_cache(origin.name) or _is_rebuilt(origin, built):
            continue
        is_split = prober.is_folder(path) or (path in holding_hidden and not is_installed(origin))
        if is_split and origin.is_dir() and not origin.is_symlink():
            pending += [f"{path}/{name}" for name in os.listdir(origin)]
        elif not prober.status(path):
            wanted.append(path)
    return wanted


def _is_worth_mounting(folder: Path) -> bool:
    """A mount cannot be removed, and tools remove their output folders, so a small folder is copied."""
    if is_installed(folder):
        return True
    if matches(folder.name, languages.gathered("build_folders")) or is_litter(folder.name):
        return False
    with suppress(OSError):  # a file may go while it is counted
        sizes = [path.lstat().st_size for path in islice(folder.rglob("*"), _FEW_FILES)]
        return len(sizes) == _FEW_FILES or sum(sizes) > _FEW_BYTES
    return True


def _is_rebuilt(origin: Path, built: bool) -> bool:
    if not origin.is_dir():
        return False
    if built:
        return is_build_output(origin)
    return any(each.builds_to_test and each.is_build_output(origin) for each in languages.every())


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
    settings = without_url_logins(os.fsdecode((repo.common_dir / "config").read_bytes()))
    (private / "config").write_bytes(os.fsencode(_NOT_FOR_A_COPY.sub("", settings)))
    if (repo.git_dir / "reftable").is_dir():  # there, HEAD is no file
        (private / "HEAD").write_text(repo.query("rev-parse", "HEAD") or "ref: refs/heads/main")
    (tree / ".git").write_bytes(b"gitdir: " + os.fsencode(private))


def _own_refs(folder: str, _names: list[str]) -> list[str]:
    return ["sayso"] if os.path.basename(folder) == "refs" else []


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
