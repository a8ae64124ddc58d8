"""Stand-ins for the names that only the other side has, so that its tests load and fail one by one."""

from sayso import languages
from sayso.languages.syntax.source import Pairs


def planted(pairs: Pairs, wanted: set[str]) -> dict[str, str]:
    """New texts for this side's files. `wanted` are the names that the tests mention."""
    texts: dict[str, str] = {}
    for language in languages.every():
        if own := {path: pair for path, pair in pairs.items() if languages.of(path) is language}:
            texts |= language.placeholders(own, wanted)
    return texts
