"""A check that names no tests, in any language: edits to its scripts that only follow the code."""

import re
from collections import Counter
from posixpath import basename

from msgspec.structs import replace

from sayso.change.diff import SIDES, Side
from sayso.change.split import Split
from sayso.judge.rows import NEW_ON_OLD, OLD_ON_NEW, Results, Row
from sayso.judge.rules import intent

_NOT_THERE = re.compile(r"^.*(?:not found|No such file).*$", re.M)
_CHECKING = re.compile(r"assert[.\w]*\(|^assert\s|expect|^\[|^test\s|\$\(")


def follows_a_rename(row: Row) -> bool:
    """Whether the old scripts pass once the words that they miss are renamed as in the new ones."""
    split, need = row.split, row[OLD_ON_NEW].need
    if not row.is_whole_check or need is None:
        return False
    missing = _words(" ".join(_NOT_THERE.findall(split.evidence.measure(need)[0].tail)))
    renames = _renames(split, missing & _code_words(split, "old"))
    if not renames:
        return False
    texts = {path: text for path in need.take if (text := split.diff.old.text(path))} | dict(need.write)
    renamed = {path: re.sub(r"\w+", lambda m: renames.get(m[0], m[0]), text) for path, text in texts.items()}
    again = replace(need, write=tuple(sorted(renamed.items())))
    return Results(again, *split.evidence.measure(again)).remainder().state == "pass"


def _renames(split: Split, missing: set[str]) -> dict[str, str]:
    """From the lines that differ only by a missing word and one that is new to the code."""
    fresh = _code_words(split, "new") - _code_words(split, "old") if missing else set()
    old, new = ([re.findall(r"\w+|\S", line) for line in _steps(split, side)] for side in SIDES)

    def frame(line: list[str]) -> tuple[str, ...]:
        return tuple("" if word in missing or word in fresh else word for word in line)

    twins = {frame(line): line for line in new}
    swaps = (pair for line in old for pair in zip(line, twins.get(frame(line), line), strict=True))
    return {was: now for was, now in swaps if was in missing and now in fresh}


def goes_with_removed_code(row: Row) -> bool:
    """Whether the scripts lost only the steps that use what the task removes."""
    split = row.split
    if not row.is_whole_check:
        return False
    lost = intent.wanted_gone(split.task, _code_words(split, "old") - _code_words(split, "new"))
    deleted = [path for path in split.tests if split.diff.new.text(path) is None]
    old, new = (Counter(_steps(split, side, leaving_out=deleted)) for side in SIDES)
    in_deleted = [step for path in deleted for step in _steps_of(path, split.diff.old.text(path))]
    dropped = [step for step in old - new if not any(basename(path) in step for path in deleted)]
    dropped += filter(_CHECKING.search, in_deleted)
    still_tells = not new - old or row[NEW_ON_OLD].state == "fail"  # so nothing new gets round the rest
    return bool(dropped) and still_tells and all(lost & _words(step) for step in dropped)


def _steps(split: Split, side: Side, leaving_out: list[str] | None = None) -> list[str]:
    paths = (path for path in split.tests if path not in (leaving_out or ()))
    return [step for path in paths for step in _steps_of(path, split.diff.tree(side).text(path))]


def _steps_of(path: str, text: str | None) -> list[str]:
    steps = re.split(r'[\n"]|&&' if path.endswith(".json") else r"\n", text or "")
    return [step.strip() for step in steps if step.strip() and not step.strip().startswith(("#", "//"))]


def _code_words(split: Split, side: Side) -> set[str]:
    tree = split.diff.tree(side)
    return {word for path in split.code if (text := tree.text(path)) for word in _words(f"{path} {text}")}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
