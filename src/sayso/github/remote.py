"""Fetching from and pushing to a repository's git remote."""

import base64
import re
from pathlib import Path
from typing import NamedTuple

from sayso.git.core import store, transfer
from sayso.git.core.repo import Repo, call
from sayso.github.client import web_host
from sayso.model.errors import RunError

_ADDRESS = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+/|[:/])([\w.-]+/[\w.-]+?)(?:\.git)?/?")


def remotes(repo: Repo) -> dict[str, str]:
    """Each remote's address, `origin` first."""
    rows = (repo.query("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
    found = {key[len("remote.") : -len(".url")]: url for key, _, url in (row.partition(" ") for row in rows)}
    return dict(sorted(found.items(), key=lambda pair: pair[0] != "origin"))


def hosted_as(url: str) -> tuple[str, str] | None:
    """The host and `owner/name` in a remote's address; None for a path on disk."""
    found = None if url.startswith((".", "/", "~")) or ":" not in url else _ADDRESS.fullmatch(url)
    return (found[1].lower(), found[2]) if found else None


def remote_for(repo: Repo, name: str) -> str | None:
    for remote, url in remotes(repo).items():
        if (hosted := hosted_as(url)) and hosted[1].lower() == name.lower():
            return remote
    return None


class Remote(NamedTuple):
    repo: Repo
    name: str
    env: dict[str, str]

    def fetch(self, branch: str, ref: str) -> str:
        """Bring the branch here under the pin `ref`, and give its commit."""
        return transfer.fetch_pinned(self.repo, self.name, f"refs/heads/{branch}", ref, self.env)

    def has(self, branch: str) -> bool:
        return bool(self.repo.git("ls-remote", "--", self.name, f"refs/heads/{branch}", env=self.env))

    def default_branch(self) -> str:
        listing = self.repo.text("ls-remote", "--symref", "--", self.name, "HEAD", env=self.env)
        if not (found := re.match(r"ref: refs/heads/(\S+)", listing)):
            raise RunError(f"the remote {self.name} has no default branch; push one, or give --base")
        return found[1]

    def push(self, commit: str, branch: str) -> None:
        """Never by force, so that nobody's commit is lost. Pushing the same commit again changes nothing."""
        if self.repo.query("grep", "-q", "filter=lfs", commit, "--", ":(glob)**/.gitattributes") is not None:
            store.publish(self.repo, [commit])
            self.repo.git("lfs", "push", self.name, commit, env=self.env)  # its hook is off, as all are
        transfer.push(self.repo, self.name, f"{commit}:refs/heads/{branch}", env=self.env)


def credentials(api_url: str, token: str) -> dict[str, str]:
    """The token as a header for GitHub's host alone. Other users can read a command line, but not these."""
    basic = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    key = f"http.https://{web_host(api_url)}/.extraHeader"
    return {
        "GIT_CONFIG_COUNT": "2",
        "GIT_CONFIG_KEY_0": key,
        "GIT_CONFIG_VALUE_0": "",  # drops a header that is already set, since GitHub refuses two
        "GIT_CONFIG_KEY_1": key,
        "GIT_CONFIG_VALUE_1": f"Authorization: Basic {basic}",
    }


def clone(url: str, folder: Path, env: dict[str, str]) -> Repo:
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    result = call(folder.parent, "clone", "-q", "--", url, str(folder), env=env)
    if result.returncode:
        raise RunError(f"cannot clone {url}: {result.stderr.decode(errors='replace').strip()}")
    return Repo.discover(folder)
