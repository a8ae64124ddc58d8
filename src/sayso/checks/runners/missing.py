"""The names that an error message says do not exist."""

import re

_NAME = r"([\w$.]{1,200})"
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        # Python
        rf"cannot import name '{_NAME}'",
        rf"No module named '{_NAME}'",
        rf"(?:has no|does not have the) attribute '{_NAME}'",
        rf"name '{_NAME}' is not defined",
        # JavaScript
        rf"(?:does not provide an export named|Named export) '{_NAME}'",
        r"([\w$]{1,200})\)? is not (?:a function|a constructor|defined)",
        r"Cannot find (?:module|package) '([^'\n]{1,200})'",
        rf"has no exported member (?:named )?'{_NAME}'",
        # Go
        rf"undefined: {_NAME}",
        rf"has no field or method {_NAME}",
        rf"unknown field '?{_NAME}",
        # Rust
        r"cannot find [\w ,]{1,60} `(\w+)`",
        r"no (?:method|field|variant|(?:\w+ or )?associated \w+(?: or \w+)?)(?: named)? `(\w+)`",
        r"no `(\w+)` in ",
    )
]


def missing_names(message: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for pattern in _PATTERNS for name in pattern.findall(message)))
