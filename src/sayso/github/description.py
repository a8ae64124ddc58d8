"""A pull request's description. sayso's parts lie between markers, so all else is left to people."""

import re
from pathlib import Path

from sayso.git.core import trees
from sayso.git.core.repo import Repo
from sayso.github import evidence
from sayso.github.comments import inert
from sayso.masking import mask
from sayso.model.record import Record
from sayso.parsing import labels
from sayso.views.text import markdown_text

Sections = dict[str, str]

# Each part, in order, with the headings of a template under which it belongs.
_PLACES = {
    "change": re.compile(r"summary|descri|\bwhat\b|\bwhy\b|motivation|overview|changes", re.I),
    "verdict": re.compile(r"test|verif|validat|evidence", re.I),
    "risks": re.compile(r"risk|caveat|limitation|notes", re.I),
}
_TO_TICK = re.compile(r"checklist|\btypes? of|\bkind of|release", re.I)
_HEADING = re.compile(r"<!--.*?-->|^```.*?^```|^(#{1,6} [^\n]*|\*\*[^*\n]+\*\*:? *)$", re.M | re.S)
_TEMPLATE_FOLDERS = (".github", "", "docs")  # in the order in which GitHub looks
_TEMPLATE_LIMIT = 12_000
_PARAGRAPHS = 10


def sections(record: Record, why: str, shown: list[str]) -> Sections:
    """`why` is Markdown. `shown` is the verdict and its evidence, as paragraphs."""
    report = record.report
    what = _prose(report.summary, 2000) if report else ""
    risks = [f"- {inert(markdown_text(risk, 300))}" for risk in report.risks[:_PARAGRAPHS]] if report else []
    measured = [each for each in shown if not each.startswith(evidence.AGENT_SAYS)]
    parts = {
        "change": [what and f"**What changed**, in the agent's words: {what}", why],
        "verdict": measured,
        "risks": ["**Risks that the agent names**", "\n".join(risks)] if risks else [],
    }
    return {name: mask("\n\n".join(filter(None, paragraphs))) for name, paragraphs in parts.items()}


def purpose(record: Record) -> str:
    """The task's own prose, without the lines that instruct sayso."""
    task = Path(record.dir, "task.md")
    words = []
    for line in labels.lines(task.read_text(errors="replace")) if task.exists() else []:
        label, value = labels.label_of(line)
        if label == "do" or not (label or line.fence):
            text = value if label else line.text
            words.append(f"{text.rstrip('.')}." if line.level and text else text)
    said = inert(markdown_text(" ".join(words), 1000))
    return said and f"**The task:** {said}"


def template(repo: Repo, base: str) -> str:
    held = trees.children(repo, base, _TEMPLATE_FOLDERS)
    for folder in _TEMPLATE_FOLDERS:
        for name, entry in held[folder].items():
            is_template = re.fullmatch(r"pull_request_template(\.md|\.txt)?", name, re.I)
            if is_template and entry.mode in (trees.FILE, trees.EXECUTABLE):
                content = repo.git("cat-file", "blob", entry.id)[:_TEMPLATE_LIMIT]
                return content.decode("utf-8-sig", errors="replace")
    return ""


def written(body: str, parts: Sections) -> str:
    """`body`, a template or an earlier description, with each part renewed or put under its heading."""
    body, end = body.replace("\r\n", "\n"), 0
    for name, text in parts.items():
        opening, closing = f"<!-- sayso:{name} -->", f"<!-- sayso:/{name} -->"
        marked = f"{opening}\n\n{text}\n\n{closing}"
        if old := re.search(f"{opening}.*?{closing}", body, re.S):
            start, rest = body[: old.start()], body[old.end() :]
        else:
            place = _under_heading(body, name) or end
            start, rest = body[:place].rstrip("\n") + "\n\n", "\n\n" + body[place:].lstrip("\n")
        body, end = start + marked + rest, len(start + marked)
    return body.strip() + "\n"


def _under_heading(body: str, name: str) -> int | None:
    # Headings within sayso's own parts are none of the template's.
    theirs = re.sub(
        r"<!-- sayso:(\w+) -->.*?<!-- sayso:/\1 -->", lambda own: " " * len(own[0]), body, flags=re.S
    )
    for found in _HEADING.finditer(theirs):
        if found[1] and _PLACES[name].search(found[1]) and not _TO_TICK.search(found[1]):
            return found.end()
    return None


def _prose(text: str, limit: int) -> str:
    paragraphs = re.split(r"\n\s*\n", text[:limit].strip())[:_PARAGRAPHS]
    return "\n\n".join(inert(markdown_text(each)) for each in paragraphs)
