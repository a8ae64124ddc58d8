"""A security review's report, as Markdown and as SARIF 2.1."""

from typing import Any, get_args
from urllib.parse import quote

import msgspec

from sayso.model.review import Point, Review, Severity
from sayso.prompts import fenced
from sayso.views.text import markdown_text

# SARIF's level, and the score that GitHub's code scanning sorts by.
_LEVELS = {
    "critical": ("error", "9.5"),
    "high": ("error", "8.0"),
    "medium": ("warning", "5.5"),
    "low": ("note", "2.0"),
}


def _confirmed(review: Review) -> list[Point]:
    return sorted(review.ruled("CONFIRMED"), key=lambda point: get_args(Severity).index(point.given.severity))


def markdown(review: Review) -> str:
    parts = [
        "# Security review",
        f"Audited by {review.validator.name} and tested by {review.critic.name}. sayso read each citation; "
        "the claims are the models' own.",
        "## Confirmed",
    ]
    for point in _confirmed(review):
        given = point.given
        parts.append(f"### {given.severity.title()}: {markdown_text(given.claim)}")
        parts.append(markdown_text(f"{point.place} ({point.place.citation})"))
        parts += [fenced(given.quote)] if given.quote and point.place.citation != "unverified" else []
        parts += [
            f"{label}: {markdown_text(text)}"
            for label, text in (("Why", point.reason), ("Fix", given.fix))
            if text
        ]
    if not review.ruled("CONFIRMED"):
        parts.append("None.")
    lists = {
        "Refuted": [f"{p.given.claim} ({p.ruling_place}: {p.reason})" for p in review.ruled("REFUTED")],
        "Not reviewed": review.not_reviewed,
    }
    for title, rows in lists.items():
        parts += [f"## {title}", "\n".join(f"- {markdown_text(row)}" for row in rows)] if rows else []
    return "\n\n".join(parts) + "\n"


def sarif(review: Review) -> bytes:
    rules = [
        {
            "id": f"sayso/{severity}",
            "shortDescription": {"text": f"A confirmed finding of {severity} severity"},
            "properties": {"security-severity": score, "tags": ["security"]},
        }
        for severity, (_, score) in _LEVELS.items()
    ]
    left_out = [
        {"level": "warning", "message": {"text": f"Not reviewed: {path}"}} for path in review.not_reviewed
    ]
    run = {
        "tool": {"driver": {"name": "sayso", "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": left_out}],
        "results": [_result(point) for point in _confirmed(review)],
    }
    return msgspec.json.format(msgspec.json.encode({"version": "2.1.0", "runs": [run]}))


def _result(point: Point) -> dict[str, Any]:
    place = point.place if point.place.citation != "unverified" else point.ruling_place
    location: dict[str, Any] = {"artifactLocation": {"uri": quote(place.path or "")}}
    if place.line and place.line > 0:
        location["region"] = {"startLine": place.line}
    return {
        "ruleId": f"sayso/{point.given.severity}",
        "level": _LEVELS[point.given.severity][0],
        "message": {"text": f"{point.given.claim} {point.given.fix}".strip()},
        "locations": [{"physicalLocation": location}] if place.path else [],
    }
