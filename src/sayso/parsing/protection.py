"""Protected paths that match nothing. Each is a slip, or a path that must not come to exist."""

import os
import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError, UsageError
from sayso.parsing.paths import matches


def widened(patterns: list[str], root: Path, meant_absent: Collection[str] = ()) -> list[str]:
    """With the paths added that a pattern which matches nothing names in another letter case or folder."""
    missing = [each for each in patterns if each not in meant_absent and not os.path.lexists(root / each)]
    tracked = _tracked(root) if missing else []
    found = list(patterns)
    for pattern in missing:
        if not any(matches(path, pattern) for path in tracked):
            found += _other_spellings(pattern, tracked)
    return list(dict.fromkeys(found))


def _tracked(root: Path) -> list[str]:
    with suppress(SaysoError):
        return os.fsdecode(Repo.discover(root).git("ls-files", "-z")).split("\0")[:-1]
    return []


def _other_spellings(pattern: str, tracked: list[str]) -> list[str]:
    wanted = pattern.lower().strip("/")
    for loose in (wanted, f"**/{wanted}"):
        if found := {_topmost(path, loose) for path in tracked if matches(path.lower(), loose)}:
            return sorted(found)
    return []


def _topmost(path: str, pattern: str) -> str:
    """The folder that the pattern names, so that new files in it count too."""
    while (folder := posixpath.dirname(path)) and matches(folder.lower(), pattern):
        path = folder
    return path


def require_no_typo(pattern: str, root: Path) -> None:
    """Refuse a path that is not there, beside one that is a slip of the finger away."""
    folder = root
    for name in pattern.split("/"):
        if not os.path.lexists(folder / name):
            break
        folder /= name
    else:
        return
    with suppress(OSError, ValueError):
        for present in sorted(os.listdir(folder)):
            if _is_slip(name, present):
                meant = (folder / present).relative_to(root)
                raise UsageError(
                    f"`Protect: {pattern}` matches nothing; did you mean `{meant}`? "
                    f"If not, write `Protect: {pattern} (must not exist)`"
                )


def _is_slip(typed: str, present: str) -> bool:
    """Two letters swapped, or one too many or too few. Another digit or ending makes another file."""
    (one, ending), (other, other_ending) = (
        posixpath.splitext(name.lower().replace(".yml", ".yaml")) for name in (typed, present)
    )
    if typed.lower() == present.lower() or ending != other_ending:
        return False
    short, long = sorted((one, other), key=len)
    if short == long:
        return True
    if len(short) < 3 or re.findall(r"[\d.*?]", short) != re.findall(r"[\d.*?]", long):
        return False
    start = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    swapped = long[:start] + long[start : start + 2][::-1] + long[start + 2 :]
    return short in (swapped, long[:start] + long[start + 1 :])
