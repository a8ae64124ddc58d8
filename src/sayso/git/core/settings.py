"""The user's git config, and the filters in it that sayso will not run."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from sayso.files import write_atomically
from sayso.git.core.repo import Repo, split

Scoped = dict[str, list[str]]  # the values of each "SCOPE KEY"


def read(repo: Repo) -> Scoped:
    fields = split(repo.git("config", "--list", "--show-scope", "-z"))
    found: Scoped = {}
    for scope, entry in zip(fields[::2], fields[1::2], strict=True):
        key, has_value, value = entry.partition("\n")
        if scope != "command":
            found.setdefault(f"{scope} {key}", []).append(value if has_value else "true")
    return found


def effective(scoped: Scoped) -> dict[str, str]:
    return {name.partition(" ")[2]: values[-1] for name, values in scoped.items()}


def is_on(value: str) -> bool:
    return value.lower() not in ("false", "no", "off", "0", "")


def global_excludes(repo: Repo, config: Mapping[str, str]) -> Path:
    default = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git/ignore")
    return repo.root / os.path.expanduser(config.get("core.excludesfile", default))


def as_environment(config: Mapping[str, str]) -> dict[str, str]:
    """Settings for one call. Unlike `-c`, this takes any key."""
    env = {"GIT_CONFIG_COUNT": str(len(config))}
    for index, (key, value) in enumerate(config.items()):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return env


def filters(scoped: Scoped) -> dict[str, str]:
    """The settings that name a filter's program, other than Git LFS's own."""
    lfs = ("git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process")
    return {
        key: value
        for key, value in effective(scoped).items()
        if key.startswith("filter.") and key.endswith((".clean", ".smudge", ".process")) and value not in lfs
    }


def planted_file(repo: Repo) -> Path:
    return repo.home / "planted-filters.json"


def _planted(repo: Repo) -> dict[str, str]:
    path = planted_file(repo)
    return json.loads(path.read_bytes()) if path.exists() else {}


def distrust(repo: Repo, planted: Mapping[str, str]) -> None:
    """Remember filters that appeared during an agent's turn."""
    write_atomically(planted_file(repo), json.dumps({**_planted(repo), **planted}))


def planted_drivers(repo: Repo) -> set[str]:
    return {key.removeprefix("filter.").rpartition(".")[0] for key in _planted(repo)}


def without_planted_filters(repo: Repo, config: Mapping[str, str] | None = None) -> dict[str, str]:
    """The environment for a call that applies the user's conversions."""
    off = {
        f"filter.{driver}.{key}": ""
        for driver in planted_drivers(repo)
        for key in ("clean", "smudge", "process", "required")
    }
    return as_environment({**off, **(config or {})})
