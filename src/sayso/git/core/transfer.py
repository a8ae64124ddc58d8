"""Fetching and pushing exactly the refs named: no tags, no submodules, none of the user's own refs."""

from collections.abc import Mapping

from sayso.git.core import store
from sayso.git.core.repo import Repo
from sayso.model.errors import RunError

_FETCH = ("fetch", "-q", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
_PUSH = ("push", "-q", "--no-follow-tags", "--recurse-submodules=no")


def fetch(repo: Repo, remote: str, source: str, ref: str, env: Mapping[str, str] | None = None) -> None:
    """To a ref of the repository itself."""
    repo.git(*_FETCH, "--", remote, f"+{source}:{ref}", env=env)


def fetch_pinned(repo: Repo, remote: str, source: str, pin: str, env: Mapping[str, str] | None = None) -> str:
    """Give the commit of the remote's ref `source`. No ref of the repository is written."""
    rows = (row.split("\t") for row in repo.text("ls-remote", "--", remote, source, env=env).splitlines())
    commit = next((target for target, name in rows if name == source), None)
    if commit is None:
        raise RunError(f"the remote {remote} has no {source}")
    repo.git(*_FETCH, "--no-write-commit-graph", "--", remote, commit, env=env)
    store.pin(repo, {pin: commit})
    return commit


def fetch_privately(repo: Repo, remote: str, source: str, pin: str) -> str:
    """As `fetch_pinned`, with the objects kept out of the repository too."""
    return fetch_pinned(repo, remote, source, pin, repo.make_store())


def push(repo: Repo, remote: str, *refspecs: str, env: Mapping[str, str] | None = None) -> None:
    """Git points a tracking ref at each commit that it pushes, so the repository gets them first."""
    sources = (refspec.removeprefix("+").partition(":")[0] for refspec in refspecs)
    store.publish(repo, filter(None, sources))
    repo.git(*_PUSH, "--", remote, *refspecs, env=env)


def push_privately(repo: Repo, remote: str, refspec: str) -> None:
    """Straight from the store. By address, since a remote's name could move a tracking ref."""
    address = repo.text("remote", "get-url", "--push", remote)
    repo.git(*_PUSH, "--", address, refspec, env=repo.make_store())
