"""Three-way merges of trees, with no checkout and none of the user's merge drivers."""

import os
import re
from itertools import takewhile
from typing import NamedTuple

from sayso.git.core import shadow, trees
from sayso.git.core.repo import Repo, named, split
from sayso.model.errors import SaysoError

_CONFIG = {"merge.conflictStyle": "diff3", "user.name": "sayso", "user.email": "sayso@localhost"}
_CHANGELOG = re.compile(
    r"(change[-_]?log|changes|history|news|releases|release[-_]?notes)(\.(md|markdown|rst|txt|adoc))?", re.I
)
_HUNK = re.compile(
    rb"^<{7} branch\r?\n(.*?)^\|{7} \w+\r?\n(.*?)^={7}\r?\n(.*?)^>{7} change\r?\n", re.MULTILINE | re.DOTALL
)
_HEADING = re.compile(rb"#{1,6} |=+ |[=~^-]{3,}\s*$|\[?v?\d+\.\d")
_MARKER = re.compile(rb"^(?:<{7}|>{7}) ", re.MULTILINE)


class Conflict(SaysoError):
    def __init__(self, paths: list[str], cause: str = "") -> None:
        super().__init__(cause or f"the change conflicts in {named(paths)}")
        self.paths = paths


class Merged(NamedTuple):
    tree: str  # with git's markers in the text files that conflict
    conflicts: list[str]

    def clean(self) -> str:
        if self.conflicts:
            raise Conflict(self.conflicts)
        return self.tree


def merge(repo: Repo, base: str, branch: str, change: str, changelogs: bool = False) -> Merged:
    """With `changelogs`, entries that both sides add at one place of a changelog are all kept."""
    if base == branch:
        return Merged(change, [])
    with shadow.temporary(repo, trees.is_sha256(base), _CONFIG) as plain:

        def commit(tree: str, *parents: str) -> bytes:
            return plain.git("commit-tree", tree, *parents)

        root = commit(base).decode().strip()
        plain.put("refs/heads/branch", commit(branch, "-p", root))  # the markers get these names
        plain.put("refs/heads/change", commit(change, "-p", root))
        options = ("--write-tree", "--name-only", "--no-messages", "-z")
        _, output = plain.ask("merge-tree", *options, "branch", "change")
    tree, *paths = split(output)
    merged = Merged(tree, list(dict.fromkeys(filter(None, paths))))
    return _with_both_entries(repo, merged) if changelogs else merged


def _with_both_entries(repo: Repo, merged: Merged) -> Merged:
    logs = [path for path in merged.conflicts if _CHANGELOG.fullmatch(os.path.basename(path))]
    settled = {}
    for path, text in trees.read(repo, merged.tree, logs).items():
        joined = _HUNK.sub(_both_entries, text)
        if joined != text and not _MARKER.search(joined):
            settled[path] = joined
    if not settled:
        return merged
    tree = trees.compose(repo, merged.tree, write=settled)
    return Merged(tree, [path for path in merged.conflicts if path not in settled])


def _both_entries(hunk: re.Match[bytes]) -> bytes:
    """The hunk stays a conflict if a line was replaced, or an entry could end up under the wrong heading."""
    first, replaced, second = (side.splitlines(keepends=True) for side in hunk.groups())
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))
    if replaced or any(map(_HEADING.match, first[shared:] + second[shared:])):
        return hunk[0]
    added = second[shared:]
    if added and len(first) > shared and not (first[-1].strip() or added[-1].strip()):
        first.pop()  # both end the same section with a blank line
    return b"".join(first + added)


def unresolved(repo: Repo, start: str, tree: str, *clean: str) -> list[str]:
    """The files that changed from `start` and hold conflict markers, unless they did in a `clean` tree."""

    def marked(each: str, paths: set[str]) -> set[str]:
        return {path for path, text in trees.read(repo, each, paths).items() if _MARKER.search(text)}

    found = marked(tree, set(trees.differences(repo, start, tree)))
    for earlier in (start, *clean):
        found -= marked(earlier, found)
    return sorted(found)
