"""Placing hunks by their context, and keeping every byte that they do not change."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sayso.parsing.patch import BadEdit, Hunk

_BOM = "\ufeff"


class _Splice(NamedTuple):
    start: int
    end: int
    added: list[str]


class _Text:
    def __init__(self, content: str) -> None:
        self.bom = _BOM if content.startswith(_BOM) else ""
        self.lines: list[str] = re.findall(r"[^\n]*\n|[^\n]+", content.removeprefix(_BOM))
        self.newline = newline_of(content)
        self.trimmed = [line.rstrip() for line in self.lines]
        self.places: dict[str, list[int]] = defaultdict(list)
        for index, line in enumerate(self.trimmed):
            self.places[line].append(index)

    def find(self, old: list[str]) -> list[int]:
        """Where these lines stand: exactly, or else but for spaces at their ends."""
        wanted = [line.rstrip() for line in old]
        rarest = min(range(len(wanted)), key=lambda index: len(self.places[wanted[index]]))
        starts = (place - rarest for place in self.places[wanted[rarest]] if place >= rarest)
        near = [at for at in starts if self.trimmed[at : at + len(old)] == wanted]
        exact = [at for at in near if [line.rstrip("\r\n") for line in self.lines[at : at + len(old)]] == old]
        return exact or near

    def block(self, heading: str) -> range:
        """The lines of the one definition that a hunk's heading names."""
        found = [at for at, line in enumerate(self.trimmed) if heading and line.lstrip().startswith(heading)]
        if len(found) != 1:
            return range(0)
        depth = _indent(self.trimmed[found[0]])
        rest = range(found[0] + 1, len(self.lines))
        ends = (at for at in rest if self.trimmed[at] and _indent(self.trimmed[at]) <= depth)
        return range(found[0], next(ends, len(self.lines)))


def newline_of(content: str) -> str:
    return "\r\n" if content.count("\r\n") * 2 > content.count("\n") else "\n"


def apply_hunks(content: str, hunks: Sequence[Hunk]) -> str:
    """`content` with every hunk applied, in whatever order they came."""
    text = _Text(content)
    splices: list[_Splice] = []
    for number, hunk in enumerate(hunks, 1):
        splices += _splices(hunk, _place(text, hunk, number))
    splices.sort(key=lambda splice: splice[:2])
    if any(second.start < first.end or first[:2] == second[:2] for first, second in pairwise(splices)):
        raise BadEdit("two hunks change the same lines")
    lines: list[str] = []
    done = 0
    for start, end, added in splices:
        lines += text.lines[done:start] + [line + text.newline for line in added]
        done = end
    lines += text.lines[done:]
    whole = "".join(line if line.endswith("\n") else line + text.newline for line in lines)
    if _ends_bare(text, hunks):
        whole = whole.removesuffix("\n").removesuffix("\r")
    return text.bom + whole.removeprefix(text.bom) if whole else ""


def _place(text: _Text, hunk: Hunk, number: int) -> int:
    old = hunk.old
    if not old:
        if text.lines:
            raise BadEdit(f"hunk {number} has no context to place it by")
        return 0
    found = text.find([old[0].removeprefix(_BOM), *old[1:]])
    if not found:
        absent = next((line for line in old if not text.places[line.rstrip()]), None)
        why = "its lines are not together there" if absent is None else f"no line reads `{absent[:80]}`"
        raise BadEdit(f"hunk {number} does not match the file: {why}")
    if len(found) == 1:
        return found[0]
    block = text.block(hunk.heading)
    by_heading = [at for at in found if at in block]
    if hunk.start is not None and hunk.start - 1 in (by_heading or found):
        return hunk.start - 1
    if len(by_heading) == 1:
        return by_heading[0]
    places = ", ".join(str(at + 1) for at in found[:5])
    raise BadEdit(f"hunk {number} fits in {len(found)} places (lines {places}), so it needs more context")


def _splices(hunk: Hunk, at: int) -> list[_Splice]:
    splices = [_Splice(at, at, [])]
    for sign, line in hunk.lines:
        if sign == "+":
            splices[-1].added.append(line)
            continue
        at += 1
        if sign == "-":
            splices[-1] = splices[-1]._replace(end=at)
        else:
            splices.append(_Splice(at, at, []))
    return [splice for splice in splices if splice.added or splice.end > splice.start]


def _ends_bare(text: _Text, hunks: Sequence[Hunk]) -> bool:
    marked = {sign for hunk in hunks for sign in hunk.bare_end}
    if marked:
        return marked != {"-"}
    return bool(text.lines) and not text.lines[-1].endswith("\n")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
