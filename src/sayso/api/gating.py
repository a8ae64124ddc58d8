"""Gates: an interactive agent's work, or its plan, is measured before it reaches the user."""

import shutil
from pathlib import Path

from msgspec import Struct

from sayso.flows import gate as flow
from sayso.flows.shared.project import PathLike
from sayso.git.core.repo import Repo
from sayso.git.core.switches import gated_root
from sayso.harnesses import claude, codex
from sayso.harnesses.interactive import hooks
from sayso.model.errors import SaysoError
from sayso.runs import lifecycle
from sayso.runs.store import Store


class Gates(Struct, kw_only=True):
    root: str
    stop: bool
    plans: bool
    hooks: dict[str, str]  # for each agent that has sayso's hooks, the file that holds them


def gate(
    on: bool | None = None, *, plans: bool = False, remove_hooks: bool = False, cwd: PathLike | None = None
) -> Gates:
    """Switch the repository's stop gate, or with `plans` its plan gate, and say how both stand.

    The agents' hooks serve every repository, so they stay until `remove_hooks`.
    """
    repo = Repo.discover(cwd)
    files = {"claude": claude.home() / "settings.json", "codex": codex.home() / "hooks.json"}
    if on is not None:
        lifecycle.require_writable(Store(repo))
    if on and not plans:
        _install([path for name, path in files.items() if shutil.which(name) or path.parent.is_dir()])
        if not gated_root(str(repo.root), "stop"):
            flow.forget_turns(repo, older_than=0)
            flow.settle(repo)
    if on is not None:
        for git_dir in {repo.common_dir} if on else {repo.common_dir, repo.git_dir}:
            flow.switch(git_dir, "plan" if plans else "stop", on)
    if remove_hooks:
        for path in files.values():
            for name in hooks.EVENTS:
                hooks.set_hook(path, name, present=False)
    return Gates(
        root=str(repo.root),
        stop=bool(gated_root(str(repo.root), "stop")),
        plans=bool(gated_root(str(repo.root), "plan")),
        hooks={name: str(path) for name, path in files.items() if _has_hooks(path)},
    )


def _install(files: list[Path]) -> None:
    wanted = [(path, name) for path in files for name in hooks.EVENTS]
    for path, name in wanted:  # a file that cannot be read refuses before the first write
        hooks.has_hook(path, name)
    for path, name in wanted:
        hooks.set_hook(path, name, present=True)


def _has_hooks(path: Path) -> bool:
    try:
        return hooks.has_hook(path, "stop")
    except SaysoError:
        return False  # the agent cannot read it either
