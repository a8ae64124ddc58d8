"""Which repositories are polled, and the checkout that each one's items work from."""

import re
from contextlib import closing
from pathlib import Path

from sayso.config.folders import user_folder
from sayso.git.core.repo import Repo
from sayso.github import remote
from sayso.github.client import Client, web_host
from sayso.github.repository import Repository
from sayso.model.config import Config
from sayso.model.errors import UsageError

NAME = r"[\w-]+/(?!\.\.?(?:$|[#/]))[\w.-]+"


def names(repo: Repo, config: Config) -> list[str]:
    """The configured repositories; without any, the one that `origin` names on GitHub's host."""
    for name in config.github.repos:
        if not re.fullmatch(NAME, name, re.ASCII):
            raise UsageError(f"github.repos: `{name}` is not written as owner/name")
    if config.github.repos:
        return list({name.lower(): name for name in config.github.repos}.values())
    hosted = remote.hosted_as(remote.remotes(repo).get("origin", ""))
    if not hosted or hosted[0] != web_host(config.github.api_url):
        raise UsageError("no repository to poll: add `github: {repos: [owner/name]}` to your config")
    return [hosted[1]]


def existing(repo: Repo, config: Config, name: str) -> Repo | None:
    """The operator's checkout if it is of that repository, or else sayso's own clone, if there is one."""
    origin = remote.remotes(repo).get("origin")
    unnamed = origin and not remote.hosted_as(origin)  # a mirror on disk is taken for the first repository
    if remote.remote_for(repo, name) or (unnamed and name == names(repo, config)[0]):
        return repo
    folder = _clone_folder(config, name)
    return Repo.discover(folder) if (folder / ".git").is_dir() else None


def obtain(repo: Repo, config: Config, name: str) -> Repo:
    if found := existing(repo, config, name):
        return found
    api_url = config.github.api_url
    with closing(Client(api_url, repo.home / "github")) as client:
        url = Repository(client, name).about().clone_url
        return remote.clone(url, _clone_folder(config, name), remote.credentials(api_url, client.token))


def _clone_folder(config: Config, name: str) -> Path:
    return (
        user_folder("XDG_STATE_HOME", ".local/state")
        / "clones"
        / web_host(config.github.api_url)
        / name.lower()
    )
