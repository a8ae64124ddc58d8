"""Toolchain caches that a confined command may write, in place of the user's.

Each repository keeps three: for set-up, for workers and for checks. None can write another's.
What the user has downloaded stays within reach, read-only.
"""

from pathlib import Path
from typing import Protocol

from sayso import languages
from sayso.config.folders import user_folder
from sayso.digests import digest
from sayso.languages import files
from sayso.languages.contexts import Caches, Role, UserCache


class Checkout(Protocol):
    @property
    def root(self) -> Path: ...
    @property
    def git_dir(self) -> Path: ...
    @property
    def common_dir(self) -> Path: ...


def folder(repo: Checkout, role: Role) -> Path:
    """It may be deleted between runs."""
    path = user_folder("XDG_CACHE_HOME", ".cache") / "tools" / digest(repo.common_dir, 16) / role
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def users() -> list[UserCache]:
    """The user's own caches, for a sandbox that can show them and throw the writes away."""
    found = [UserCache(files.user_cache_home())]
    for language in languages.every():
        found += language.user_caches()
    return [cache._replace(path=cache.path.resolve()) for cache in found if cache.path.is_dir()]


def variables(repo: Checkout, role: Role, network: bool) -> dict[str, str]:
    """What points each toolchain at the role's cache, which is first stocked from the user's."""
    own = folder(repo, role)
    # A set-up's downloads are only of use to the worktrees that it prepared.
    setup = own.with_name("setup") if role != "setup" and repo.git_dir != repo.common_dir else None
    env: dict[str, str] = {}
    for language in languages.every():
        env |= language.cache_variables(Caches(repo.root, role, own, setup, network))
    return env
