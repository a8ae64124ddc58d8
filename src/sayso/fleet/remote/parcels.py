"""A run on its way between machines, as commits under refs/sayso-fleet/ on the repository's remote.

Going out, a parcel is the pinned request on top of its base commit. Coming back, it is the run's folder and
its snapshots, which are of a fresh worktree. So the user's untracked files are in neither.
"""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import quote, unquote

from sayso.files import read_end
from sayso.git.core import commits, transfer, trees
from sayso.git.core.repo import Repo, split
from sayso.git.snapshot import snapshots
from sayso.model.errors import RunError, UsageError
from sayso.runs.run import CANCEL_FILE
from sayso.runs.store import LOCK_FILE

Leg = Literal["task", "result"]

_LARGEST = 5 << 20  # of a log; its end is what travels


def remote_of(repo: Repo) -> str:
    remotes = repo.text("remote").split()
    if "origin" not in remotes and len(remotes) != 1:
        raise UsageError("with `queue`, code travels through git, so the repository needs a remote `origin`")
    return "origin" if "origin" in remotes else remotes[0]


def queue_name(repo: Repo) -> str:
    """The remote's name: the same for every clone, whether it goes there by SSH, HTTPS or a path."""
    address = repo.text("remote", "get-url", remote_of(repo)).lower().rstrip("/").removesuffix(".git")
    return re.split("[/:]", address.rstrip("/"))[-1]


def _ref(run_id: str, leg: Leg) -> str:
    return f"refs/sayso-fleet/{run_id}/{leg}"


def send(repo: Repo, run_id: str, leg: Leg, files: Mapping[str, bytes], base: str) -> None:
    empty = trees.empty(trees.is_sha256(base))
    listing = f"040000 tree {trees.compose(repo, empty, write=files)}\tfiles\n"
    if leg == "result":
        prefix = f"refs/sayso/{run_id}/"
        refs = repo.text("for-each-ref", "--format=%(objecttype) %(objectname) %(refname)", prefix)
        for kind, target, name in (row.split(" ", 2) for row in refs.splitlines()):
            if kind == "tree":
                listing += f"040000 tree {target}\tref-{quote(name.removeprefix(prefix), safe='')}\n"
    parcel = repo.text("mktree", stdin=listing.encode())
    commit = commits.commit_tree(repo, parcel, [base], f"sayso {leg} {run_id}")
    transfer.push(repo, remote_of(repo), f"+{commit}:{_ref(run_id, leg)}")


def is_there(repo: Repo, run_id: str, leg: Leg) -> bool:
    return bool(repo.text("ls-remote", remote_of(repo), _ref(run_id, leg)))


def receive(repo: Repo, run_id: str, leg: Leg) -> dict[str, bytes]:
    """The parcel's files. Its base and its snapshots are pinned under the run's own refs."""
    local = f"refs/sayso/{run_id}/parcel"
    transfer.fetch(repo, remote_of(repo), _ref(run_id, leg), local)
    rows = (row.partition("\t") for row in split(repo.git("ls-tree", "-z", local)))
    parts = {name: entry.split()[2] for entry, _, name in rows}
    files = parts.pop("files")
    snapshots.pin(repo, {f"refs/sayso/{run_id}/{unquote(name[4:])}": tree for name, tree in parts.items()})
    names = trees.files(repo, files)
    if any(".." in PurePosixPath(name).parts or name.startswith("/") for name in names):
        raise RunError(f"the {leg} of run {run_id} names a file outside its folder")
    return trees.read(repo, files, names)


def discard(repo: Repo, run_id: str) -> None:
    repo.query("push", "--quiet", remote_of(repo), f":{_ref(run_id, 'task')}", f":{_ref(run_id, 'result')}")


def contents(folder: Path) -> dict[str, bytes]:
    files = {}
    for path in folder.rglob("*"):
        if path.is_file() and path.name not in (LOCK_FILE, CANCEL_FILE):
            is_log = path.suffix == ".log" or path.name == "events.jsonl"
            files[str(path.relative_to(folder))] = read_end(path, _LARGEST) if is_log else path.read_bytes()
    return files
