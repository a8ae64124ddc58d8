"""A judged change and a review, as paragraphs of a comment. Each has a bounded size."""

from msgspec.structs import replace

from sayso.github.comments import block, span
from sayso.model.record import Record
from sayso.model.verdict import FileReach, Finding, Verdict
from sayso.views import witness
from sayso.views.github import evidence
from sayso.views.text import first_few, place

HOW_TO_REVIEW = (
    "Reviews and comments from people with write permission go to the agent, and what it then changes is "
    "judged again. `/sayso stop` ends that."
)
AGENT_SAYS = "**The agent says**"
_SECTION = 8000


def of_change(record: Record, verdict: Verdict) -> list[str]:
    measured = evidence(replace(record, witness=None))  # which stands beside the verdict here
    report = record.report
    said = "\n".join([report.summary, *(f"Risk: {risk}" for risk in report.risks)]) if report else ""
    return [
        f"**Verdict: {verdict}**. {witness.sentence(record)}".strip(),
        _listed("Lines that no test ran", [_missed(each) for each in record.reach if each.missed]),
        "**What to look at**" if record.findings else "",
        measured if len(measured.encode()) <= 3 * _SECTION else block(measured),
        _listed("Files", [f"{span(change.path)} {change.status}" for change in record.changes]),
        said and f"{AGENT_SAYS} (a claim, not a measurement)\n\n{block(said, limit=4000)}",
    ]


def of_review(verdict: Verdict, findings: list[Finding]) -> list[str]:
    rows = list(map(_finding, findings))
    return [_listed(f"Review: {verdict}", rows) or f"**Review: {verdict}**"]


def footing(record: Record, commit: str, documents: list[str], more: str = "") -> str:
    agent, usage = record.agent, record.usage
    who = " ".join(filter(None, [agent.name, agent.model, agent.effort])) if agent else ""
    approved = f"Approved: {', '.join(map(span, documents))}. " if documents else ""
    holds = f"{approved}This holds for commit {commit}.{more} Run `{record.id}`, by {span(who)}."
    if not usage.total:  # the harness reports none
        return holds
    return (
        f"{holds} Usage in tokens: {usage.input:,} input, {usage.cached:,} cached, {usage.output:,} output."
    )


def standing_of(finding: Finding) -> str:
    rulings = {"CONFIRMED": ", confirmed", "UNVERIFIABLE": ", not verified"}
    return f"{finding.severity or finding.level}{rulings.get(finding.ruling or '', '')}:"


def _missed(reach: FileReach) -> str:
    return f"{span(reach.path)}: {first_few(list(map(str, reach.missed)), 20)}"


def _finding(finding: Finding) -> str:
    parts = (place(finding), finding.message, finding.detail)
    return " ".join([standing_of(finding), *(span(part, 600) for part in parts if part)])


def _listed(title: str, rows: list[str]) -> str:
    lines, size = [], 0
    for index, row in enumerate(rows):
        size += len(row.encode(errors="replace")) + 3
        if size > _SECTION:
            lines.append(f"- and {len(rows) - index:,} more, which `sayso show` lists")
            break
        lines.append(f"- {row}")
    return "\n".join([f"**{title}**", "", *lines]) if rows else ""
