"""Files that hold both a project's code or settings and its tests or their runner's."""

from sayso import languages
from sayso.languages.reach import Joiner, Reach


def joiner(path: str, reach: Reach, *texts: str | None) -> Joiner | None:
    """What gives one version of this file with another's test side, if it can have one."""
    versions = [text for text in texts if text]
    for language in languages.every():
        if found := language.joiner(path, reach, versions):
            return found
    return None
