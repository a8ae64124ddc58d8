"""Reading a diff as models write it: line counts are ignored, and line numbers are only a hint."""

import codecs
import os
import re
from dataclasses import dataclass, field

from sayso.model.errors import SaysoError

_HUNK = re.compile(r"@@(?: *-(?P<start>\d{1,9})[^@]*@@|[^@]*@@)?(?P<heading>.*)")
_GIT_PATHS = re.compile(r'diff --git ("?a/.+?) ("?b/.+)|diff --git (\S+) (\S+)')
_RENAME = re.compile(r"(?:rename (from|to)|\*\*\* Move (to):) (.+)")
_MODE = re.compile(r"(new file|deleted file|new) mode (\d+)")
_CODEX_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_IGNORED = re.compile(r"index \w|(dis)?similarity index |old mode |diff -|\*\*\* (Begin Patch|End )|={8,}$")
_NO_FILE = "/dev/null"


class BadEdit(SaysoError):
    """A diff or an edit that cannot be made as it stands. Nothing was written."""


@dataclass
class Hunk:
    start: int | None = None
    heading: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)  # " ", "-" or "+", and the text
    bare_end: set[str] = field(default_factory=set)  # the signs after which the file has no newline

    @property
    def old(self) -> list[str]:
        return [text for sign, text in self.lines if sign != "+"]


@dataclass
class FilePatch:
    old: str | None  # None for a new file
    new: str | None  # None for a deleted one
    hunks: list[Hunk] = field(default_factory=list)
    executable: bool | None = None


def parse_patch(text: str) -> list[FilePatch]:
    """A unified diff, with or without git's headers, or one in the form of Codex's `apply_patch`."""
    lines = text.replace("\r\n", "\n").strip("\n").split("\n")
    reader = _Reader()
    index = 0
    while index < len(lines):
        if reader.names_files(lines[index : index + 3]):
            index += 1
        else:
            reader.read(lines[index], index + 1)
        index += 1
    if not reader.patches:
        raise BadEdit("the diff names no file")
    for patch in reader.patches:
        if not (patch.old or patch.new):
            raise BadEdit("a part of the diff names no file")
        if patch.old == patch.new and not patch.hunks and patch.executable is None:
            raise BadEdit(f"the diff has no hunk for {patch.new}")
    return reader.patches


class _Reader:
    def __init__(self) -> None:
        self.patches: list[FilePatch] = []
        self._hunk: Hunk | None = None
        self._after_git_line = False
        self._blanks = 0  # context that lost its space, unless nothing of the hunk follows

    def names_files(self, lines: list[str]) -> bool:
        """Take a `---` and `+++` pair, unless it is a removed `-- ` line and an added `++ ` line."""
        first, second, third = [*lines, "", ""][:3]
        if not (first.startswith("--- ") and second.startswith("+++ ")):
            return False
        if self._hunk and not third.startswith("@@") and _NO_FILE not in first + second:
            return False
        old, new = _pair(first[4:], second[4:])
        announced = self.patches[-1] if self._after_git_line else None
        if announced and {old, new} & {announced.old, announced.new} - {None}:
            announced.old, announced.new = old, new
            self._after_git_line = False
        else:
            self._begin(FilePatch(old, new))
        return True

    def read(self, line: str, number: int) -> None:
        if not line:
            self._blanks += 1
        elif match := _GIT_PATHS.fullmatch(line):
            self._begin(FilePatch(*_pair(match[1] or match[3], match[2] or match[4])))
            self._after_git_line = True
        elif match := _CODEX_FILE.fullmatch(line):
            path = match[2].strip()
            self._begin(
                FilePatch(None if match[1] == "Add" else path, None if match[1] == "Delete" else path)
            )
        elif _IGNORED.match(line):
            pass
        elif not self.patches:
            raise BadEdit(f"line {number} of the diff comes before any `--- a/PATH` and `+++ b/PATH` lines")
        elif match := _HUNK.fullmatch(line):
            self._begin_hunk(Hunk(int(match["start"]) if match["start"] else None, match["heading"].strip()))
        elif line[0] in " +-":
            self._add(line[0], line[1:])
        elif line.startswith("\\ ") and self._hunk and self._hunk.lines:
            self._hunk.bare_end.add(self._hunk.lines[-1][0])
        else:
            _describe(self.patches[-1], line, number)

    def _begin(self, patch: FilePatch) -> None:
        self.patches.append(patch)
        self._hunk, self._after_git_line = None, False

    def _begin_hunk(self, hunk: Hunk) -> Hunk:
        self.patches[-1].hunks.append(hunk)
        self._hunk, self._after_git_line, self._blanks = hunk, False, 0
        return hunk

    def _add(self, sign: str, text: str) -> None:
        hunk = self._hunk or self._begin_hunk(Hunk())
        blank = "+" if self.patches[-1].old is None else "-" if self.patches[-1].new is None else " "
        hunk.lines += [(blank, "")] * self._blanks + [(sign, text)]
        self._blanks = 0


def _describe(patch: FilePatch, line: str, number: int) -> None:
    if match := _RENAME.fullmatch(line):
        path = _unquoted(match[3])
        patch.old, patch.new = (path, patch.new) if match[1] == "from" else (patch.old, path)
    elif match := _MODE.fullmatch(line):
        if not match[2].startswith("100"):
            raise BadEdit(f"{patch.new} is a link or a submodule, which a diff here cannot change")
        patch.executable = match[2] == "100755"
        patch.old = None if match[1] == "new file" else patch.old
        patch.new = None if match[1] == "deleted file" else patch.new
    elif line.startswith(("GIT binary patch", "Binary files ")):
        raise BadEdit(f"{patch.new or patch.old} is binary, which a diff here cannot change")
    else:
        raise BadEdit(f"line {number} of the diff starts with none of ` `, `+`, `-` and `@@`: {line[:80]}")


def _pair(old: str, new: str) -> tuple[str | None, str | None]:
    """Both paths, without `a/` and `b/` where these are git's prefixes and not real folders."""
    old, new = _unquoted(old), _unquoted(new)
    if old != new:
        old, new = old.removeprefix("a/"), new.removeprefix("b/")
    return (None if old == _NO_FILE else old), (None if new == _NO_FILE else new)


def _unquoted(name: str) -> str:
    name = name.split("\t")[0].strip()  # a timestamp may follow
    if len(name) < 2 or name[0] != '"' or name[-1] != '"':
        return name
    try:
        return os.fsdecode(codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1"))
    except UnicodeError as error:
        raise BadEdit(f"cannot read the file name {name}") from error
