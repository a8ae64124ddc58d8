"""How git itself stood at a snapshot: refs, config, hooks and the like, in files named by their content."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from sayso.digests import digest
from sayso.files import write_atomically
from sayso.git.core import disk, settings
from sayso.git.core.repo import Repo, split
from sayso.model.snapshot import Snapshot

_NAME_LENGTH = 20
_WATCHED = ("refs/heads", "refs/remotes", "refs/tags", "refs/replace")
_LFS_HOOKS = ("pre-push", "post-checkout", "post-commit", "post-merge")
_CLAUDES_EXCLUDE = re.compile(rb"(?m)^\*\*/\.claude/\.cc-writes/\n?")  # Claude Code adds it on its first run


class State(Struct, kw_only=True, omit_defaults=True):
    refs: dict[str, str] = {}
    stash: list[str] = []
    staged: dict[str, str] = {}
    config: settings.Scoped = {}
    filters: dict[str, str] = {}
    # Files by absolute path, each with the name of its kept copy.
    hooks: dict[str, str] = {}
    excludes: dict[str, str] = {}
    info: dict[str, str] = {}
    checkout: str | None = None  # the main checkout, for a snapshot of one of sayso's worktrees
    checkout_files: dict[str, str] = {}  # a stamp for each file there that is not committed
    # What a git tree cannot hold.
    modes: dict[str, int] = {}
    empty_folders: list[str] = []
    ignored: list[str] | None = None  # what lay there, ignored, when the work began


class Refs(Struct):
    head: str | None
    branch: str | None
    all: dict[str, str]


def read_refs(repo: Repo) -> Refs:
    refs = Refs(None, None, {})
    listing = repo.text("for-each-ref", "--format=%(HEAD)%(objectname) %(refname)", *_WATCHED)
    for line in filter(None, listing.split("\n")):
        target, _, name = line[1:].partition(" ")
        refs.all[name] = target
        if line[0] == "*":
            refs.head, refs.branch = target, name.removeprefix("refs/heads/")
    if refs.head is None:
        refs.head, refs.branch = repo.commit("HEAD"), repo.branch()
    return refs


def observe(repo: Repo, refs: Refs, config: settings.Scoped) -> State:
    """All that needs no look at the working tree."""
    values = settings.effective(config)
    info = repo.common_dir / "info"
    stash = _read(repo.common_dir / "logs/refs/stash") or b""
    return State(
        refs={name: target for name, target in refs.all.items() if not _is_ours(name)},
        stash=[line.split(b" ")[1].decode() for line in stash.split(b"\n") if b" " in line],
        config={name: value for name, value in config.items() if not _is_routine(name.partition(" ")[2])},
        filters=settings.filters(config),
        hooks=_keep_files(repo, _hooks(repo, values)),
        excludes=_keep_files(repo, [info / "exclude", settings.global_excludes(repo, values)]),
        info=_keep_files(repo, [info / "attributes", info / "grafts"]),
    )


def _is_ours(ref: str) -> bool:
    parts = ref.split("/")
    return "sayso" in (parts[3:4] if parts[1] == "remotes" else parts[1:3])


def _is_routine(key: str) -> bool:
    """Settings of sayso's branches, and those that Git LFS writes whenever it runs."""
    by_lfs = key.startswith("lfs.") and key.endswith((".repositoryformatversion", ".access", ".locksverify"))
    return by_lfs or key.startswith("branch.sayso/")


def _hooks(repo: Repo, config: Mapping[str, str]) -> list[Path]:
    folders = {repo.common_dir / "hooks"}
    chosen = repo.root / os.path.expanduser(config.get("core.hookspath", "."))
    if not chosen.is_relative_to(repo.root) or chosen.is_relative_to(repo.common_dir):
        folders.add(chosen)  # hooks inside the working tree are files like any others
    names = [(folder, name) for folder in folders if folder.is_dir() for name in os.listdir(folder)]
    paths = [folder / name for folder, name in names if not name.endswith(".sample")]
    return sorted(path for path in paths if not _is_lfs_hook(path))


def _is_lfs_hook(path: Path) -> bool:
    """Git LFS installs these by itself the first time that its filter runs."""
    lines = (_read(path) or b"").decode(errors="replace").splitlines() if path.name in _LFS_HOOKS else []
    if len(lines) != 3 or lines[::2] != ["#!/bin/sh", f'git lfs {path.name} "$@"']:
        return False
    opening, _, rest = lines[1].partition('"')
    message, _, closing = rest.rpartition('"')
    said = message.replace('" "', "")
    guard = opening.startswith("command -v git-lfs >/dev/null 2>&1 || { ") and opening.count(";") == 0
    return guard and closing == "; exit 2; }" and not set(said) & set('"$`')


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return None


def _keep_files(repo: Repo, paths: list[Path]) -> dict[str, str]:
    contents = {str(path): _CLAUDES_EXCLUDE.sub(b"", _read(path) or b"") for path in paths}
    # An empty file does nothing, and a last line's end may come and go with the line after it.
    return {
        path: keep(repo, content.rstrip(b"\n") + b"\n")
        for path, content in contents.items()
        if content.strip()
    }


def checkout_files(main: Repo) -> dict[str, str]:
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
    lines = split(main.git("status", *options, env=settings.without_planted_filters(main)))
    return {line[3:]: disk.stamp(main.root / line[3:]) for line in lines}


def folder(repo: Repo) -> Path:
    return repo.home / "states"


def keep(repo: Repo, content: bytes) -> str:
    name = digest(content, _NAME_LENGTH)
    try:
        os.utime(folder(repo) / name)  # `sayso gc` spares what was used lately
    except FileNotFoundError:
        write_atomically(folder(repo) / name, content)
    return name


def kept(repo: Repo, name: str | None) -> bytes | None:
    content = _read(folder(repo) / name) if name else None
    return content if content is not None and digest(content, _NAME_LENGTH) == name else None


def save(repo: Repo, state: State) -> str:
    # The standard encoder takes file names that are not UTF-8.
    return keep(repo, json.dumps(msgspec.to_builtins(state), sort_keys=True).encode())


def settings_digest(state: State) -> str:
    config = {name: value for name, value in state.config.items() if " branch." not in name}
    return digest(json.dumps([config, state.hooks, state.excludes, state.info], sort_keys=True), _NAME_LENGTH)


def load(repo: Repo, snapshot: Snapshot) -> State | None:
    """None for a snapshot of a commit, or one from another machine."""
    return load_named(repo, snapshot.state)


def load_named(repo: Repo, name: str | None) -> State | None:
    content = kept(repo, name)
    return None if content is None else msgspec.convert(json.loads(content), State)
