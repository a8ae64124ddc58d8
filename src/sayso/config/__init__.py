"""The only place that reads settings."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sayso.config.folders import user_folder
from sayso.model.config import Config
from sayso.model.errors import UsageError

FILE_NAME = "sayso.yaml"


class Settings(NamedTuple):
    config: Config
    files: list[Path]
    warnings: list[str]


def user_file() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config") / "config.yaml"


def load(root: Path | None) -> Settings:
    """The repository's file over the user's, or the one file that SAYSO_CONFIG names."""
    named = os.environ.get("SAYSO_CONFIG")
    cloned = root / FILE_NAME if root and not named else None
    files = [Path(named).expanduser()] if named else [p for p in (user_file(), cloned) if p and p.exists()]
    if not files:
        return Settings(Config(), [], [])

    from sayso.config import document, trust

    merged: dict[str, Any] = {}
    warnings: list[str] = []
    for path in files:
        values = document.read(path, warnings)
        if path == cloned and not trust.is_trusted(path, values):
            warnings.append(trust.warning(path, values))
            values = trust.without_guarded(values)
        merged = _overlay(merged, values)
    return Settings(msgspec.convert(merged, Config), files, warnings)


def _overlay(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = {**under, **over}
    for key in under.keys() & over.keys():
        if isinstance(over[key], dict):
            merged[key] = {**under[key], **over[key]}
        elif key == "harnesses":
            merged[key] = _overlay_harnesses(under[key], over[key])
    return merged


def _overlay_harnesses(under: list[dict[str, Any]], over: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rest = {entry["name"]: entry for entry in under}
    if any(entry.get("default") for entry in over):
        rest = {name: {**entry, "default": False} for name, entry in rest.items()}
    return [*[{**rest.pop(entry["name"], {}), **entry} for entry in over], *rest.values()]


def expand(value: str) -> str:
    """Fill `${NAME}` from the environment. Done at the moment of use, so that no record holds the result."""

    def lookup(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise UsageError(f"the config uses ${{{match[1]}}}, which is not set")
        return os.environ[match[1]]

    return re.sub(r"\$\{(\w+)\}", lookup, value)
