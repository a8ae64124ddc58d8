"""A worker's report, as JSON or as Markdown with four sections."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayso.model.agent import Report, Validation
from sayso.model.errors import RunError
from sayso.parsing import markdown, paths
from sayso.parsing.answers import decode_answer, json_part
from sayso.parsing.markdown import BULLET, Section

SECTIONS = ("Summary", "Files Changed", "Validation", "Remaining Risks")
_TITLES = {title.lower(): title for title in SECTIONS} | {
    "changed files": "Files Changed",
    "risks": "Remaining Risks",
}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BLOCKED = re.compile(r"\W*status\W+blocked\W*", re.I)
_FAILED = re.compile(r"(?<!\b0 )(?<!\bno )\bfail|\bnot (?:be )?run\b|\bskipped\W*$|✗|❌", re.I)


class WorkerAnswer(Struct):
    outcome: Literal["done", "blocked"]
    summary: str
    files_changed: list[str]
    validation: list[Validation]
    risks: list[str]
    expectations_changed: list[str] | None = None


def parse_report(answer: str, root: Path, known: Collection[str] = ()) -> Report:
    """`known` are the paths that changed, which settles names that hold spaces or are gone."""
    answer = _COLOUR.sub("", answer)
    if not answer.strip():
        raise RunError("the agent's answer is empty")
    known = set(known)
    found = {} if answer.lstrip().startswith("{") else markdown.sections(answer, _TITLES)
    missing = [title for title in SECTIONS if title not in found]
    if missing and json_part(answer):
        return _from_json(decode_answer(answer, WorkerAnswer), root, known)
    blocked = bool(_BLOCKED.fullmatch(markdown.last_line(answer)))
    if missing and not blocked:
        raise RunError(f"the agent's report is malformed: it lacks {', '.join(missing)}")
    summary, files, validation, risks = (found.get(title, Section(title, [])) for title in SECTIONS)
    return Report(
        outcome="blocked" if blocked else "done",
        summary="\n".join(
            r for r in (summary.text or found[""].text).split("\n") if not _BLOCKED.fullmatch(r)
        ),
        files_changed=_files(files, root, known),
        validation=[_validation(item) for _, item in _items(validation)],
        risks=[item for _, item in _items(risks)],
        prose=answer,
    )


def _from_json(answer: WorkerAnswer, root: Path, known: Collection[str]) -> Report:
    claimed = (path for entry in answer.files_changed for path in paths.named_in(entry, root, known))
    return Report(
        outcome=answer.outcome,
        summary=answer.summary,
        files_changed=list(dict.fromkeys(claimed)),
        validation=answer.validation,
        risks=answer.risks,
        expectations_changed=answer.expectations_changed,
    )


def _items(section: Section) -> list[tuple[int, str]]:
    """Each bullet with its indent, or each line where there are no bullets."""
    rows = [
        row for line in section.lines for row in (line.fence.content if line.fence else line.text).split("\n")
    ]
    rows = [row for row in rows if row.strip() and not _BLOCKED.fullmatch(row)]
    bullets = [(len(match[1]), row[match.end() :].strip()) for row in rows if (match := BULLET.match(row))]
    return bullets or [(0, row.strip("| \t").replace(" | ", " - ")) for row in rows if row.strip("|-: ")]


def _files(section: Section, root: Path, known: Collection[str]) -> list[str]:
    claimed: list[str] = []
    file_indent: int | None = None
    for indent, item in _items(section):
        named = paths.named_in(item, root, known)
        if file_indent is not None and indent > file_indent:  # a remark on the file above
            claimed += [path for path in named if path in known]
            continue
        # In prose, a lone word such as a table's heading is not a claim.
        named = [path for path in named if path in known or re.search(r"[`/]|\.\w", item)]
        file_indent = indent if named else None
        claimed += named
    return list(dict.fromkeys(claimed))


def _validation(item: str) -> Validation:
    spans = markdown.code_spans(item)
    command = spans[0][2] if spans else re.split(r"\s[-–—>]+\s|[:：]\s|\s\(|→", item)[0]
    return Validation(command.strip(), not _FAILED.search(item.replace(command, "", 1)))
