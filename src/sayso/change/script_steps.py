"""The scripts of a check that names no tests, read as lines and words, which works in any language."""

import re
from collections.abc import Iterable

from sayso.change.diff import Side
from sayso.change.split import Split


def steps(split: Split, side: Side, paths: Iterable[str]) -> list[str]:
    """The lines of these scripts, without blanks and comments."""
    found = []
    for path in paths:
        separator = r'[\n"]|&&' if path.endswith(".json") else r"\n"
        for part in re.split(separator, split.diff.tree(side).text(path) or ""):
            step = part.strip()
            if step and not step.startswith(("#", "//")):
                found.append(step)
    return found


def code_words(split: Split, side: Side) -> set[str]:
    """The words in the changed files of the code side, and in their names."""
    found: set[str] = set()
    for path in split.code:
        if text := split.diff.tree(side).text(path):
            found |= words(f"{path} {text}")
    return found


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
