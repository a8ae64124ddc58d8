"""What an error message says, by the word of any language."""

import re
from functools import cache

from sayso import languages


@cache
def _patterns(field: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.MULTILINE) for pattern in languages.gathered(field)]


def missing_names(message: str) -> tuple[str, ...]:
    """The names that it says do not exist."""
    names: list[str] = []
    for pattern in _patterns("missing_name_errors"):
        names += pattern.findall(message)
    return tuple(dict.fromkeys(names))


def not_installed(output: str) -> str | None:
    """The runner or the package that it says is not installed."""
    for pattern in _patterns("not_installed_errors"):
        if found := pattern.search(output):
            return found[1]
    return None


def is_offline(output: str) -> bool:
    return any(pattern.search(output) for pattern in _patterns("network_errors"))


def is_failed_assertion(message: str) -> bool:
    return any(pattern.match(message.lstrip()) for pattern in _patterns("assertion_errors"))


def is_about_a_variable(line: str) -> bool:
    return any(pattern.search(line) for pattern in _patterns("unset_variable_errors"))
