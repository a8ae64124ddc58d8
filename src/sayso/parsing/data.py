"""JSON and TOML that users and agents wrote, within limits that no honest file reaches."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sayso.model.errors import OverLimit

SIZE_LIMIT = 16 << 20
DEPTH_LIMIT = 100
_KEY_PARTS_LIMIT = 1000


def read(path: Path) -> str:
    """A project's file, or "" if there is none. One over the limit is cut just past it."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(SIZE_LIMIT + 1)


def load_json(text: str, name: str | Path) -> Any:
    """Raises ValueError if it is malformed, and OverLimit, which names it, if it is too large or deep."""
    return _load(json.loads, text, name)


def load_toml(text: str, name: str | Path) -> dict[str, Any]:
    """Raises as `load_json` does."""
    import tomllib

    # tomllib takes quadratic time and memory over the parts of one dotted key.
    if any(piece.count(".") > _KEY_PARTS_LIMIT for piece in re.split(r"[=,\n]", text)):
        raise _too_deep(name)
    return dict(_load(tomllib.loads, text, name))


def _load(parse: Callable[[str], Any], text: str, name: str | Path) -> Any:
    if len(text) > SIZE_LIMIT:
        raise OverLimit(f"{name} is over the limit of {SIZE_LIMIT:,} characters")
    try:
        value = parse(text.removeprefix("\ufeff"))
    except RecursionError as error:
        raise _too_deep(name) from error
    # What only just parsed would overflow the stack of whatever compares or writes it later.
    level = [value]
    for _ in range(DEPTH_LIMIT + 1):
        level = [inner for outer in level for inner in _contents(outer)]
        if not level:
            return value
    raise _too_deep(name)


def _contents(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _too_deep(name: str | Path) -> OverLimit:
    return OverLimit(f"{name} is nested more than {DEPTH_LIMIT} levels deep")
