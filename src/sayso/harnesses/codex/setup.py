"""What Codex needs before it can host work in a folder: instructions, the Stop hook and trust."""

import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct

from sayso.files import locked, rewrite
from sayso.git.core.repo import Repo
from sayso.harnesses.codex import home, instructions
from sayso.harnesses.interactive import hooks
from sayso.model.errors import SaysoError, UsageError
from sayso.parsing import data


class Preparation(Struct, kw_only=True):
    folder: str
    instructions: str
    hooks: str
    config: str
    trust: str  # the folder's level, which is the operator's own where they had set one


def prepare(folder: Path) -> Preparation:
    """Set Codex up for `folder`. Doing it again changes nothing."""
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    if Path.home().resolve().is_relative_to(folder):
        raise SaysoError(f"sayso never trusts {folder}: that would cover all your files. Name a checkout")
    repo = None
    with suppress(UsageError):
        repo = Repo.discover(folder)
    config, hooks_file = home() / "config.toml", home() / "hooks.json"
    with locked(home() / ".sayso.lock"):
        # Whatever can refuse does so before the first write.
        level, trusting = _with_trust(config, folder)
        hooks.has_hook(hooks_file, "stop")
        written = instructions.write_block(folder, repo, home())
        hooks.set_hook(hooks_file, "stop", present=True)
        if trusting is not None:
            rewrite(config, trusting)
    return Preparation(
        folder=str(folder), instructions=str(written), hooks=str(hooks_file), config=str(config), trust=level
    )


def _with_trust(config: Path, folder: Path) -> tuple[str, str | None]:
    """The folder's trust level, and the config's new text if it needs one.

    Only the folder itself is trusted, never the main checkout behind a worktree.
    """
    try:
        text = config.read_bytes().decode("utf-8-sig") if config.exists() else ""
        wanted = data.load_toml(text, config)
        entry = wanted.setdefault("projects", {}).setdefault(str(folder), {})
        if "trust_level" in entry:
            return str(entry["trust_level"]), None
        entry["trust_level"] = "trusted"
        for edit in (_appended, _inserted):
            with suppress(ValueError):
                if tomllib.loads(edited := edit(text, str(folder))) == wanted:
                    return "trusted", edited
        raise ValueError("the layout of `projects` leaves no place for it")
    except (ValueError, AttributeError, TypeError) as error:
        raise SaysoError(f"cannot add trust to {config}: {error}; nothing was written") from error


def _appended(text: str, folder: str) -> str:
    return f"{text}\n{tomlkit.dumps({'projects': {folder: {'trust_level': 'trusted'}}})}".lstrip("\n")


def _inserted(text: str, folder: str) -> str:
    """For a table that is inline or already there, which a later header cannot add to."""
    document: Any = tomlkit.parse(text)
    document["projects"].setdefault(folder, tomlkit.inline_table())["trust_level"] = "trusted"
    return tomlkit.dumps(document)
