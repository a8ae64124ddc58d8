"""A run's diff and logs, cut to what a page can hold."""

import re
from pathlib import Path
from typing import NamedTuple

from sayso.files import read_end
from sayso.masking import mask
from sayso.model.record import Record
from sayso.model.verdict import Finding
from sayso.views.text import plain

DIFF_LINES = 5000
_LINE_WIDTH = 1000
_LOG_BYTES = 20_000
_LOGS = 40
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


class DiffLine(NamedTuple):
    kind: str  # add, del, same or hunk
    old: int | None
    new: int | None
    text: str
    findings: list[Finding]


class DiffFile(NamedTuple):
    path: str
    lines: list[DiffLine]
    findings: list[Finding]  # about the file, or about a line that the diff does not show


class Diff(NamedTuple):
    files: list[DiffFile]
    left_out: int


class Log(NamedTuple):
    name: str
    text: str
    cut: bool


def annotate(patch: bytes, findings: list[Finding]) -> Diff:
    rows = patch.removesuffix(b"\n").split(b"\n", DIFF_LINES) if patch else []
    left_out = rows.pop().count(b"\n") + 1 if len(rows) > DIFF_LINES else 0
    text = mask(b"\n".join(rows).decode(errors="replace"))
    opening = r"(?m)^(?=diff --git )" if text.startswith("diff --git ") else r"(?m)^(?=--- .*\n\+\+\+ )"
    return Diff(
        [_file(section, findings) for section in re.split(opening, text) if section.strip()], left_out
    )


def _file(section: str, findings: list[Finding]) -> DiffFile:
    head, marker, body = section.removesuffix("\n").partition("\n@@")
    names = re.findall(r'(?m)^(?:---|\+\+\+) "?(?:[ab]/)?(?!/dev/null)(.+?)"?\t?$', head)
    path = names[-1] if names else head.split("\n")[0].rpartition(" b/")[2]
    unplaced = [finding for finding in findings if finding.path == path]
    lines = [] if marker else [DiffLine("hunk", None, None, plain(head.split("\n")[-1]), [])]
    old = new = 0
    for row in f"@@{body}".split("\n") if marker else ():
        text = plain(row[:_LINE_WIDTH])
        if row.startswith(("@@", "\\")):
            old, new = (int(hunk[1]), int(hunk[2])) if (hunk := _HUNK.match(row)) else (old, new)
            lines.append(DiffLine("hunk", None, None, text, []))
            continue
        kind = {"+": "add", "-": "del"}.get(row[:1], "same")
        here = [finding for finding in unplaced if finding.line == new and kind != "del"]
        unplaced = [finding for finding in unplaced if finding not in here]
        lines.append(
            DiffLine(kind, None if kind == "add" else old, None if kind == "del" else new, text, here)
        )
        old, new = old + (kind != "add"), new + (kind != "del")
    return DiffFile(path, lines, unplaced)


def logs(record: Record) -> list[Log]:
    """The end of each of the newest logs, prompts and answers."""
    folder = Path(record.dir)
    paths = [path for name in ("*.log", "events.jsonl", "prompt.md") for path in folder.rglob(name)]
    found = []
    for path in sorted(paths, key=lambda each: each.stat().st_mtime_ns)[-_LOGS:]:
        if text := plain(read_end(path, _LOG_BYTES).decode(errors="replace")).strip():
            found.append(Log(str(path.relative_to(folder)), text, path.stat().st_size > _LOG_BYTES))
    return found
