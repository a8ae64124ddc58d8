"""Making a scratch tree look like the project: its ignored files are seen, never written, never stale."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from sayso.checks.mirror import CACHES, Mirror, is_installed
from sayso.checks.project import OUTPUT_NAMES
from sayso.git.core import disk, trees
from sayso.git.core.repo import Repo
from sayso.model.errors import RunError
from sayso.sandbox import Confinement
from sayso.sandbox.bubblewrap import can_layer
from sayso.sandbox.logins import without_url_logins

_MAYBE_BUILT = (*OUTPUT_NAMES, "bin", "obj", "target", "coverage")
_FEW_FILES, _FEW_BYTES = 500, 16 << 20
_EXTENSION = re.compile(r"\.(?:cpython-[^/]*|abi3)\.so$")
_COMPILED = (".c", ".cc", ".cpp", ".h", ".hpp", ".pxd", ".pyx", ".rs")
_YARN_MAPS = (".pnp.cjs", ".pnp.data.json")
# The path of a package with peers counts its `..` parts: ./.yarn/__virtual__/NAME/COUNT/REST
_YARN_PLACE = re.compile(r'(?<="packageLocation": ")(?:(\./\.yarn/__virtual__/[^/]+/)(\d+)/)?([^"]*)')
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
        for name in () if mounted else {*_YARN_MAPS} & {*ignored}:
            _move_yarn_map(repo.root, tree, tree / name)
        yield layered


def _move_yarn_map(root: Path, tree: Path, file: Path) -> None:
    """Plug'n'Play finds packages outside the project by relative paths, which must now start from `tree`."""

    def moved(place: re.Match[str]) -> str:
        virtual, climb, rest = place.groups()
        start = ".yarn" if virtual else ""
        target = Path(os.path.normpath(root / start / ("../" * int(climb or 0) + rest)))
        if target.is_relative_to(root):
            return place[0]
        way = f"{os.path.relpath(target, tree / start)}/"
        return f"{virtual}{way.count('../')}/{way.replace('../', '')}" if virtual else way

    if file.is_file():
        text = _YARN_PLACE.sub(moved, os.fsdecode(file.read_bytes()))
        file.unlink()  # it may be a link
        file.write_bytes(os.fsencode(text))


def _takes_a_layer(origin: Path) -> bool:
    return origin.is_dir() and _is_worth_mounting(origin) and can_layer(origin)


def _wanted(root: Path, tree: Path, ignored: Sequence[str], hidden: set[str], built: bool) -> list[str]:
    """The ignored paths that the tree has room for. A folder is split where a part of it must stay out."""
    holding_hidden = {above for path in hidden for above in disk.parents(path)}
    prober, pending, wanted = disk.Prober(tree), list(ignored), []
    while pending:
        origin = root / (path := pending.pop())
        blocked = any(prober.status(above) and not prober.is_folder(above) for above in disk.parents(path))
        if (
            blocked
            or path in hidden
            or CACHES.fullmatch(origin.name)
            or _is_rebuilt(origin, tree / path, built)
        ):
            continue
        is_split = prober.is_folder(path) or (path in holding_hidden and not is_installed(origin))
        if is_split and origin.is_dir() and not origin.is_symlink():
            pending += [f"{path}/{name}" for name in os.listdir(origin)]
        elif not prober.status(path):
            wanted.append(path)
    return wanted


def stale_extension(repo: Repo, tree: str, root: Path, ignored: Sequence[str]) -> str | None:
    """An ignored Python extension module that may have been compiled from other sources than the tree's."""
    modules = [
        repo.root / path for path in ignored if _EXTENSION.search(path) and (repo.root / path).exists()
    ]
    if not modules:
        return None
    oldest = min(modules, key=os.path.getmtime)
    for path in trees.files(repo, tree):
        if not path.endswith(_COMPILED) or not (root / path).is_file():
            continue
        users = repo.root / path
        is_same = users.is_file() and users.read_bytes() == (root / path).read_bytes()
        if not is_same or users.stat().st_mtime > oldest.stat().st_mtime:
            return f"{oldest.name} was not compiled from this {path}; name the command for that as `build:`"
    return None


def _is_worth_mounting(folder: Path) -> bool:
    """A mount cannot be removed, and tools remove their output folders, so a small folder is copied."""
    if is_installed(folder) or folder.name in _MAYBE_BUILT:
        return is_installed(folder)
    with suppress(OSError):  # a file may go while it is counted
        sizes = [path.lstat().st_size for path in islice(folder.rglob("*"), _FEW_FILES)]
        return len(sizes) == _FEW_FILES or sum(sizes) > _FEW_BYTES
    return True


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
    settings = without_url_logins(os.fsdecode((repo.common_dir / "config").read_bytes()))
    (private / "config").write_bytes(os.fsencode(_NOT_FOR_A_COPY.sub("", settings)))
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
