"""An MCP caller is an agent, and this server runs outside its sandbox. These keep it from gaining by that."""

import os
from pathlib import Path

from sayso import config, sandbox
from sayso.git.core.repo import Repo
from sayso.git.core.settings import without_planted_filters
from sayso.model.errors import UsageError


def inside(given: str) -> Path:
    """A path of the working tree, with its links followed."""
    root = Repo.discover().root
    path = Path(os.path.realpath(os.path.expanduser(given)))
    if not path.is_relative_to(root) or ".git" in map(str.lower, path.relative_to(root).parts):
        raise UsageError(f"{given} is outside the working tree {root}; pass its content as text instead")
    return path


def require_lead() -> None:
    if role := os.environ.get("SAYSO_ROLE"):
        raise UsageError(f"an agent that sayso started, as its {role}, may not start or answer runs")


def require_sandbox() -> None:
    if sandbox.for_checks(config.load(Repo.discover().root).config.sandbox) is None:
        raise UsageError(
            "checks would run unconfined here, which an agent may not ask for; "
            "`sayso doctor` says how to get a sandbox"
        )


def require_committed_setup() -> None:
    """A worktree's set-up may use the network, so the caller must not have just written it."""
    repo = Repo.discover()
    env = without_planted_filters(repo)
    edited = repo.git("status", "--porcelain", "--ignored", "--", config.FILE_NAME, env=env)
    if edited and config.load(repo.root).config.worktree.setup:
        raise UsageError(
            f"`worktree.setup` may use the network; the user must commit {config.FILE_NAME} first"
        )
