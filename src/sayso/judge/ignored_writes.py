"""Which of the ignored files that the work wrote or deleted can matter to a check."""

from posixpath import basename

from sayso.judge.evidence import Evidence
from sayso.languages import gathered
from sayso.languages.files import matches

_LEFTOVERS = ("*.log", ".cache", ".DS_Store", "*.swp", ".idea", ".vscode", ".claude", ".codex")
_LITTER = (*_LEFTOVERS, *gathered("caches"), *gathered("litter"))
_INSTALLS = gathered("package_folders")


def written_by_hand(evidence: Evidence) -> tuple[str, ...]:
    """The ignored paths that the agent wrote, apart from caches and from what an installer wrote."""
    written = evidence.circumstances.ignored
    if any(map(_shows_an_install, written)):
        return _apart_from(written, (*_LITTER, *_INSTALLS))
    return _apart_from(written, _LITTER)


def outdate_the_start(evidence: Evidence) -> bool:
    """Whether the old tree must be measured again, with the ignored files as they are now.

    Otherwise the change would get the credit for a stale database that was deleted beside it.
    """
    around = evidence.circumstances
    return bool(_apart_from([*around.ignored, *around.ignored_deleted], _LITTER))


def _shows_an_install(path: str) -> bool:
    path = path.rstrip("/")
    return basename(path) in _INSTALLS or _is_within(path, gathered("installer_marks"))


def _is_within(path: str, globs: tuple[str, ...]) -> bool:
    return any(matches(name, globs) for name in path.split("/"))


def _apart_from(paths: list[str], patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(path for path in paths if not _is_within(path, patterns))
