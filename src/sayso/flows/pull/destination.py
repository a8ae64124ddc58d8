"""The remote that branches are pushed to, and its GitHub repository if it has one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from sayso.git.core.repo import Repo
from sayso.github import remote
from sayso.github.client import Client, web_host
from sayso.github.remote import Remote
from sayso.github.repository import Repository
from sayso.model.config import GitHubConfig
from sayso.model.errors import UsageError


class Destination(NamedTuple):
    remote: Remote
    github: Repository | None

    def usual_base(self) -> str:
        """The branch that the user is on, if the remote has it; or else the remote's default."""
        repo = self.remote.repo
        branch = repo.branch()
        tracked = repo.query("config", f"branch.{branch}.merge") if branch else None
        branch = tracked.removeprefix("refs/heads/") if tracked else branch
        return branch if branch and self.remote.has(branch) else self.remote.default_branch()


@contextmanager
def reach(repo: Repo, config: GitHubConfig) -> Iterator[Destination]:
    remotes = remote.remotes(repo)
    if not remotes:
        raise UsageError("this repository has no remote to push to; add one, or use `sayso land`")
    tracked = repo.query("config", f"branch.{repo.branch()}.remote")
    name = tracked if tracked and tracked in remotes else next(iter(remotes))
    on_github = _github_name(remotes[name], config)
    if on_github is None:
        yield Destination(Remote(repo, name, {}), None)
        return
    with closing(Client(config.api_url, repo.home / "github")) as client:
        env = remote.credentials(config.api_url, client.token)
        yield Destination(Remote(repo, name, env), Repository(client, on_github))


def _github_name(url: str, config: GitHubConfig) -> str | None:
    """Where the address does not show it, as with an SSH alias or a path, `github.repos` does."""
    hosted = remote.hosted_as(url)
    if hosted is None:
        return config.repos[0] if len(config.repos) == 1 else None
    host, name = hosted
    is_listed = name.lower() in map(str.lower, config.repos)
    return name if is_listed or host in (web_host(config.api_url), "github.com", "ssh.github.com") else None
