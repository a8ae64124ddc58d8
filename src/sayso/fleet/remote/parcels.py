"""A run on its way between machines, as commits under refs/sayso-fleet/ on the repository's remote.

Going out, a parcel is the pinned request on top of its base commit. Coming back, it is the run's evidence and
its change. On both machines it lies in the private store.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Literal

from sayso.git.core import commits, transfer, trees
from sayso.git.core.repo import Repo, lines
from sayso.model.errors import RunError, UsageError

Leg = Literal["task", "result"]


def remote_of(repo: Repo) -> str:
    remotes = repo.text("remote").split()
    if "origin" not in remotes and len(remotes) != 1:
        raise UsageError("with `queue`, code travels through git, so the repository needs a remote `origin`")
    return "origin" if "origin" in remotes else remotes[0]


def queue_name(repo: Repo) -> str:
    """The remote's name, with its owner's on a forge: the same by SSH and by HTTPS."""
    address = repo.text("remote", "get-url", remote_of(repo)).lower().rstrip("/").removesuffix(".git")
    parts = re.split("[/:]", address.rstrip("/"))
    is_on_a_forge = re.match(r"https?://|(ssh://)?git@", address)
    return "/".join(parts[-2:]) if is_on_a_forge else parts[-1]


def _ref(run_id: str, leg: Leg) -> str:
    return f"refs/sayso-fleet/{run_id}/{leg}"


def send(
    repo: Repo, run_id: str, leg: Leg, files: Mapping[str, bytes], base: str, held: Iterable[str] = ()
) -> None:
    """`held` are trees that go along."""
    folders = {tree: tree for tree in held}
    folders["files"] = trees.compose(repo, trees.empty(trees.is_sha256(base)), write=files)
    listing = lines(f"{trees.FOLDER} tree {tree}\t{name}" for name, tree in folders.items())
    commit = commits.commit_tree(repo, repo.text("mktree", stdin=listing), [base], f"sayso {leg} {run_id}")
    transfer.push_privately(repo, remote_of(repo), f"+{commit}:{_ref(run_id, leg)}")


def is_there(repo: Repo, run_id: str, leg: Leg) -> bool:
    return bool(repo.text("ls-remote", remote_of(repo), _ref(run_id, leg)))


def receive(repo: Repo, run_id: str, leg: Leg) -> tuple[str, dict[str, bytes]]:
    """The parcel's commit, now pinned, and its files."""
    commit = transfer.fetch_privately(repo, remote_of(repo), _ref(run_id, leg), f"refs/sayso/{run_id}/parcel")
    files = repo.text("rev-parse", f"{commit}:files")
    names = trees.files(repo, files)
    if any(".." in PurePosixPath(name).parts or name.startswith("/") for name in names):
        raise RunError(f"the {leg} of run {run_id} names a file outside its folder")
    return commit, trees.read(repo, files, names)


def discard(repo: Repo, run_id: str) -> None:
    repo.query("push", "--quiet", remote_of(repo), f":{_ref(run_id, 'task')}", f":{_ref(run_id, 'result')}")
