"""Make, which runs the tests of any language."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from posixpath import basename
from typing import TYPE_CHECKING

from sayso.languages.language import Language
from sayso.parsing import data

if TYPE_CHECKING:
    from sayso.languages.reach import Follower, Joiner, Place, Reach

_NAMES = ("GNUmakefile", "makefile", "Makefile")  # in the order that make looks for them
_PLAIN_TARGET = r"(?m)^test *: *\n\t@?(\S+.*)$(?!\n\t)"  # one line, and no prerequisites


class Make(Language):
    name = "make"
    recipe_files = _NAMES
    script_extensions = (".mk",)

    def test_commands(self, folder: Path) -> Iterator[str]:
        if re.search(r"(?m)^test\s*:(?!=)", _makefile(folder)) and shutil.which("make"):
            yield "make test"

    def test_command_for(self, folder: Path, other: Language) -> str | None:
        """Only a target that does no more than start a runner: one that does more may well install things."""
        plain = re.search(_PLAIN_TARGET, _makefile(folder))
        if not plain or not shutil.which("make"):
            return None
        program, *arguments = plain[1].split()
        has_own_programs = other.search_path(folder, folder, os.defpath) != os.defpath  # make may miss them
        if has_own_programs or not shutil.which(program):
            return None
        for runner in other.runners:
            is_started = program in runner.commands or arguments[:2] == ["-m", runner.name]
            if is_started and (not runner.subcommands or set(arguments[:1]) & set(runner.subcommands)):
                return "make test"
        return None

    def follow(self, words: Sequence[str], place: Place, follower: Follower) -> bool:
        if basename(words[0]) not in ("make", "gmake"):
            return False
        from sayso.languages.make import goals

        goals.follow(words[1:], _NAMES, place, follower)
        return True

    def joiner(self, path: str, reach: Reach, texts: Sequence[str]) -> Joiner | None:
        from sayso.languages.make import goals

        return goals.with_checks_of if path in reach.goals else None


def _makefile(folder: Path) -> str:
    return next(filter(None, (data.read(folder / name) for name in _NAMES)), "")


LANGUAGE = Make()
