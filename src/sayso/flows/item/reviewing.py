"""The critic's and the validator's word on a document or a change."""

from typing import Any

from msgspec import Struct

from sayso.flows.item.selection import Order
from sayso.flows.item.thread import Thread
from sayso.flows.review import review_within, rulings
from sayso.flows.review.request import ReviewRequest, reviewers
from sayso.github import evidence
from sayso.model.verdict import Finding
from sayso.views.text import place


class Opinion(Struct, kw_only=True):
    sound: bool = True
    shown: list[str] = []  # paragraphs of a comment
    for_agent: str = ""


def review(thread: Thread, name: str, order: Order, **subject: Any) -> Opinion:
    """`subject` holds the fields of a ReviewRequest that say what is reviewed."""
    run = thread.run

    def ask(step: str) -> Opinion:
        critic, validator = reviewers(run.config)
        request = ReviewRequest(critic=critic, validator=validator, purpose=order.brief.text, **subject)
        found = review_within(run, step, request)
        verdict = rulings.net_verdict(found)
        standing = [each for each in rulings.as_findings(found) if each.ruling != "REFUTED"]
        listed = "\n".join(map(_for_agent, standing))
        revised = ["The validator revised the text for these findings; what is shown is its version."]
        return Opinion(
            sound=verdict == "sound",
            shown=evidence.of_review(verdict, standing) + (revised if found.plan_diff else []),
            for_agent=listed and f"A review found:\n\n{listed}",
        )

    return thread.attempt(name, Opinion, ask)


def _for_agent(finding: Finding) -> str:
    parts = [evidence.standing_of(finding), place(finding), finding.message, finding.detail]
    return f"- {' '.join(filter(None, parts))}"
