"""Fetching and pushing exactly the refs named: no tags, no submodules, none of the user's own refs."""

from collections.abc import Mapping

from sayso.git.core.repo import Repo


def fetch(repo: Repo, remote: str, source: str, ref: str, env: Mapping[str, str] | None = None) -> None:
    alone = ("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")
    repo.git("fetch", "-q", *alone, "--", remote, f"+{source}:{ref}", env=env)


def push(repo: Repo, remote: str, *refspecs: str, env: Mapping[str, str] | None = None) -> None:
    repo.git("push", "-q", "--no-follow-tags", "--recurse-submodules=no", "--", remote, *refspecs, env=env)
