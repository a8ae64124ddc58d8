"""The packages that a merged tree is checked with."""

from collections.abc import Callable
from pathlib import Path

from sayso.checks import project
from sayso.checks.executor import CheckExecutor
from sayso.git.core import trees
from sayso.git.core.repo import Repo
from sayso.git.scratch import worktrees
from sayso.languages.files import is_lock_file
from sayso.model.config import Config


class Installs:
    """The checkout's own serve, unless a tree has other lock files. That gets a worktree until `close`."""

    def __init__(self, repo: Repo, present: str, logs: Path, doing: Callable[[str], None]) -> None:
        self._repo, self._present, self._logs, self._doing = repo, present, logs, doing
        self._ready: dict[frozenset[object], Repo] = {}
        self._names: list[str] = []

    def home_for(
        self, commit: str, tree: str, config: Config, executor_in: Callable[[Repo], CheckExecutor]
    ) -> Repo:
        differing = trees.differences(self._repo, self._present, tree)
        locks = frozenset((path, new) for path, (_, new) in differing.items() if new and is_lock_file(path))
        if not locks or not (config.worktree.setup or project.setup_command(self._repo.root)):
            return self._repo
        if locks not in self._ready:
            self._doing("installing the merged tree's packages")
            self._names.append(f"{self._logs.name}-{len(self._names) + 1}")
            worktree = worktrees.create(self._repo, self._names[-1], commit)
            executor_in(worktree).prepare_worktree(self._repo, self._logs / f"setup-{commit[:10]}.log")
            self._ready[locks] = worktree
        return self._ready[locks]

    def close(self) -> None:
        for name in self._names:
            worktrees.remove(self._repo, name)
