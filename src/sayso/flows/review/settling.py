"""A person settles the findings that the files could not: all at once, or some at a time."""

import re
from collections.abc import Callable
from itertools import count

from sayso.flows.review.rounds import Rounds
from sayso.model.review import Point, Review
from sayso.views import review as wording

_ID = re.compile(r"\b(?:\d+\.)?[AFM]\d+\b", re.I)


def settle(rounds: Rounds, publish: Callable[[], None]) -> None:
    review, withheld = rounds.review, rounds.memory.withheld
    doubted, unknown = review.ruled("UNVERIFIABLE"), ""
    for number in count(1):
        if not review.ruled("UNVERIFIABLE"):
            break
        step = "unverifiable" if number == 1 else f"unverifiable-{number}"
        answer = rounds.run.ask(step, wording.question(review, unknown))
        meant, unknown = _meant(review, answer.text)
        for point in meant:
            point.ruling, point.settled = "CONFIRMED" if answer.choice == "accept" else "REFUTED", True
        publish()

    accepted = [point for point in doubted if point.ruling == "CONFIRMED"]
    if not (withheld and accepted):
        return
    if accepted == doubted:
        rounds.adopt("settled", withheld)
    else:
        kept = rounds.run.save("settled/revised.md", withheld)
        review.notes.append(
            f"The plan is left as it is, since its revision may heed a dismissed finding: see {kept}"
        )


def _meant(review: Review, text: str) -> tuple[list[Point], str]:
    """The open findings that the text names, or all if it names none. With a wrong name, only that name."""
    by_name = {wording.name_of(review, point): point for point in review.ruled("UNVERIFIABLE")}
    named = [name.upper() for name in _ID.findall(text)]
    if unknown := [name for name in named if name not in by_name]:
        return [], unknown[0]
    return [by_name[name] for name in named or by_name], ""
