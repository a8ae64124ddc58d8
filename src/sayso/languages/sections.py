"""Parts for joiners: taking the test side of one version of a file into another."""

import json
from collections.abc import MutableMapping, Sequence
from typing import Any

from sayso.languages import parse
from sayso.languages.reach import Reach
from sayso.model.errors import OverLimit
from sayso.parsing import data

Keys = Sequence[tuple[str, ...]]

# The words that people name a check, or a step of one, with.
CHECK_WORDS = {"test", "tests", "check", "checks", "verify", "ci", "lint", "validate", "smoke", "e2e", "spec"}
CHECK_WORDS |= {"unit", "runtests", "selftest", "assert", "accept", "acceptance", "grade", "integration"}


def inline_tests(path: str, code: str, tests: str, _reach: Reach) -> str:
    """A joiner for source files, through `Source.with_tests_of`."""
    source = parse(path, code)
    if source is None:
        return code
    joined = source.with_tests_of(parse(path, tests))
    return code if joined == source.text else joined


def take(into: MutableMapping[str, Any], other: Any, keys: Keys) -> bool:
    """Make these entries as `other` has them, and say whether any differed."""
    differing = [key for key in keys if _entry(into, key) != _entry(other, key)]
    for key in differing:
        table = into
        for step in key[:-1]:
            table = table.setdefault(step, {})
        if (wanted := _entry(other, key)) is None:
            del table[key[-1]]
        else:
            table[key[-1]] = wanted
    return bool(differing)


def _entry(table: Any, key: tuple[str, ...]) -> Any:
    for step in key:
        if not isinstance(table, MutableMapping):
            return None
        table = table.get(step)
    return table


def with_json_keys(path: str, code: str, tests: str, keys: Keys) -> str:
    try:
        mine = data.load_json(code, path)
        changed = take(mine, data.load_json(tests or "{}", path), keys)
    except (ValueError, AttributeError, TypeError, OverLimit):
        return code
    return json.dumps(mine, indent=2) + "\n" if changed else code


def with_toml_keys(path: str, code: str, tests: str, keys: Keys) -> str:
    try:
        mine = data.load_toml(code, path)
        if not take(mine, data.load_toml(tests, path), keys):
            return code
    except (ValueError, AttributeError, TypeError, OverLimit):
        return code
    import tomlkit

    return tomlkit.dumps(mine)
