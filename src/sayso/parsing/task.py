"""A task file: free Markdown with optional labelled lines."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import cast, get_args

from sayso.model.errors import UsageError
from sayso.model.task import Task, TaskKind
from sayso.parsing import commands, markdown, paths
from sayso.parsing.markdown import BULLET, Line

_LABELS = {
    **{name: name for name in ("target", "do", "verify", "kind", "protect", "harness", "model", "effort")},
    "after": "after",
    "done when": "done",
    "targets": "target",
    "対象": "target",
    "やること": "do",
    "完了条件": "done",
    "検証": "verify",
}
_LABELLED = re.compile(
    r"[*_]{0,3}([^\W_][^:：*_`]{0,15}?)[*_]{0,3}\s*[:：](?:\*{1,3}(?=\s|$)|\*\*(?!/)|__(?=\s|$))?(.*)"
)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.S | re.M)


def parse_task(text: str, root: Path, name: str = "") -> Task:
    """`name`, such as the file's stem, is the title; without one the headline is."""
    found = _labelled(markdown.lines(_COMMENT.sub("", text)))
    kind = (_single(found, "kind") or "change").lower()
    if kind not in get_args(TaskKind):
        raise UsageError(f"`Kind: {kind}` is not one of {', '.join(get_args(TaskKind))}")
    effort = _single(found, "effort")
    return Task(
        text=text,
        title=name or headline(text),
        kind=cast(TaskKind, kind),
        targets=_paths(found["target"], root),
        protect=_paths(found["protect"], root),
        verify=list(dict.fromkeys(commands.anchored(each, root) for each in _commands(found["verify"]))),
        after=_predecessors(found["after"]),
        harness=_single(found, "harness"),
        model=_single(found, "model"),
        effort=effort and effort.lower(),
    )


def headline(text: str) -> str:
    """The first line that says what to do, or failing that the first line."""
    lines = [line for line in markdown.lines(_COMMENT.sub("", text)) if line.text.strip()]
    for line in lines:
        label, value = _label(line)
        said = value if label == "do" else "" if label or line.fence else line.text
        if said := said.strip("#- \ufeff"):
            return said[:200]
    return lines[0].text.strip()[:200] if lines else ""


def _label(line: Line) -> tuple[str | None, str]:
    if line.fence:
        return None, ""
    text = BULLET.sub("", line.text.replace("\xa0", " ")).strip()
    if (match := _LABELLED.fullmatch(text)) and (label := _LABELS.get(markdown.bare(match[1]))):
        return label, match[2].strip()
    is_heading = line.level or re.fullmatch(r"\*\*[^*]+\*\*", text)
    return _LABELS.get(markdown.bare(text)) if is_heading else None, ""


def _labelled(lines: list[Line]) -> dict[str, list[list[Line]]]:
    """For each label, the lines that each of its uses holds."""
    found: dict[str, list[list[Line]]] = defaultdict(list)
    block: list[Line] | None = None
    owner, after_blank = Line(""), False
    for line in lines:
        label, value = _label(line)
        if label:
            owner, block = line, [Line(value)] if value else []
            found[label].append(block)
            block = None if value and not value.endswith((":", "：")) else block
        elif line.level or re.fullmatch(r"\s*([-*_=])\1{2,}\s*", line.text):
            block = None
        elif block is not None and line.text.strip():
            if _belongs(line, owner, is_first=not block, after_blank=after_blank):
                block.append(line)
            else:
                block = None
        after_blank = not line.text.strip()
    return found


def _belongs(line: Line, owner: Line, *, is_first: bool, after_blank: bool) -> bool:
    if owner.level or line.fence:
        return True
    inner, outer = BULLET.match(line.text), BULLET.match(owner.text)
    if inner:
        return not outer or len(inner[1]) > len(outer[1])
    return is_first or not after_blank


def _items(block: list[Line]) -> list[str]:
    rows = (row for line in block for row in (line.fence.content.split("\n") if line.fence else [line.text]))
    return [item for row in rows if (item := BULLET.sub("", row).strip())]


def _single(found: dict[str, list[list[Line]]], label: str) -> str | None:
    """A one-word value. A sentence that starts with the label ("Model: the user's account") is prose."""
    firsts = (items[0] for items in map(_items, found[label]) if items)
    words = (re.sub(r"[(（].*", "", first).strip("`*\"' .。") for first in firsts)
    values = {word.lower(): word for word in words if len(word.split()) == 1 or label == "kind"}
    if len(values) > 1:
        raise UsageError(f"the task gives `{label.title()}:` twice: {', '.join(values.values())}")
    return next(iter(values.values()), None)


def _paths(blocks: list[list[Line]], root: Path) -> list[str]:
    named = [path for block in blocks for item in _items(block) for path in _listed(item, root)]
    if outside := next((path for path in named if os.path.isabs(path) or path.startswith("../")), None):
        raise UsageError(f"the task names {outside}, which is outside the repository {root}")
    return list(dict.fromkeys(named))


def _listed(item: str, root: Path) -> list[str]:
    """Every entry of a comma-separated list counts, even after a remark: "a.py (new), b.py"."""
    whole = paths.named_in(item, root)
    entries = re.split(r"[,、，](?![^{}]{0,200}\})", re.sub(r"\s\([^()]*\)|（[^（）]*）", "", item))
    single = [each for each in entries if len(each.split()) == 1 and each.count("`") % 2 == 0]
    return whole + [path for entry in single for path in paths.named_in(entry, root)]


def _commands(blocks: list[list[Line]]) -> list[str]:
    found: list[str] = []
    for block in blocks:
        # Beside code, a plain sentence is an explanation.
        code = {line for line in block if line.fence or markdown.code_spans(line.text)}
        for line in block:
            text = BULLET.sub("", line.text).strip()
            if line.fence:
                found += commands.in_block(line.fence.content)
            elif not code or line in code or (BULLET.match(line.text) and text[:1].islower()):
                found += commands.in_line(text)
    return found


def _predecessors(blocks: list[list[Line]]) -> list[str]:
    names = (name for block in blocks for item in _items(block) for name in re.split(r"[,、]|\sand\s", item))
    stems = (os.path.basename(name.strip("`* ")).removesuffix(".md") for name in names)
    return list(dict.fromkeys(stem for stem in stems if stem and stem.lower() != "none"))
