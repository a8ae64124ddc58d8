"""Reading and writing small pieces of sentences."""

import re
from collections.abc import Sequence

_NAMED = 3
_WORD = re.compile(r"e2e|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")
_SENTENCE_END = re.compile(r"[.!?;。]\s|\n\s*\n|\n(?=\s*(?:[-*#]|[\w ]+[:：]))")
_DENIED = re.compile(r"\b(?:not|never|without|don't|don’t|no)\s+(?:\w+\s+)?$", re.I)


def listed(names: Sequence[str]) -> str:
    """`a, b, c and 4 more`."""
    if len(names) > _NAMED + 1:
        return f"{', '.join(names[:_NAMED])} and {len(names) - _NAMED:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(text: str, limit: int = 160) -> str:
    text = " ".join(text[: limit * 20].split())
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def last_lines(text: str, count: int = 6) -> str:
    return "\n".join([line[:200] for line in text.splitlines() if line.strip()][-count:])


def words_of(text: str) -> list[str]:
    """Lower-case words, with `snake_case` and `camelCase` names taken apart."""
    return [word.lower() for word in _WORD.findall(text)]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def is_denied(text: str, at: int) -> bool:
    """Whether a word such as "not" stands just before this place."""
    return bool(_DENIED.search(text[max(0, at - 40) : at]))
