"""The keys of a repository's file that widen what sayso allows, and the user's acceptance of them."""

from pathlib import Path
from typing import Any

import msgspec

from sayso.config import user_folder
from sayso.digests import digest
from sayso.files import write_atomically

_KEYS = ("sandbox", "notify", "github", "queue", "host")
_HARNESS_KEYS = ("command", "args", "profile")
_REVIEW_KEYS = ("web", "ignore")


def guarded(values: dict[str, Any]) -> dict[str, Any]:
    found = {key: values[key] for key in _KEYS if key in values}
    found |= {
        f"review.{key}": value for key, value in values.get("review", {}).items() if key in _REVIEW_KEYS
    }
    for entry in values.get("harnesses", []):
        found |= {f"harnesses.{entry['name']}.{key}": entry[key] for key in _HARNESS_KEYS if entry.get(key)}
    return found


def without_guarded(values: dict[str, Any]) -> dict[str, Any]:
    kept = _without(values, _KEYS)
    if "review" in kept:
        kept["review"] = _without(kept["review"], _REVIEW_KEYS)
    if "harnesses" in kept:
        kept["harnesses"] = [_without(entry, _HARNESS_KEYS) for entry in kept["harnesses"]]
    return kept


def _without(values: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in keys}


def _token(path: Path, values: dict[str, Any]) -> Path:
    content = msgspec.json.encode([str(path.parent.resolve()), guarded(values)], order="sorted")
    return user_folder("XDG_STATE_HOME", ".local/state") / "trusted" / digest(content)


def is_trusted(path: Path, values: dict[str, Any]) -> bool:
    return not guarded(values) or _token(path, values).exists()


def accept(path: Path, values: dict[str, Any]) -> None:
    write_atomically(_token(path, values), f"{path}\n")


def revoke(path: Path, values: dict[str, Any]) -> None:
    _token(path, values).unlink(missing_ok=True)


def warning(path: Path, values: dict[str, Any]) -> str:
    return f"{path}: ignoring {', '.join(guarded(values))} until you accept them with `sayso trust`"
