"""What a review's rounds found, and the forms that its two roles answer in."""

from typing import Literal

from msgspec import Struct

from sayso.model.agent import Agent
from sayso.model.challenge import Objection
from sayso.model.verdict import Verdict

Subject = Literal["plan", "diff", "security"]
Severity = Literal["critical", "high", "medium", "low"]
Ruling = Literal["CONFIRMED", "REFUTED", "UNVERIFIABLE"]
Citation = Literal["matched", "moved", "unverified"]
CriticVerdict = Literal["SOUND", "NEEDS REVISION", "FUNDAMENTAL ISSUES"]
Sending = Literal["full", "diff", "fallback", "unchanged"]


class Claim(Struct, kw_only=True):
    severity: Severity
    claim: str
    path: str | None = None
    line: int | None = None
    quote: str | None = None
    fix: str = ""


class CriticAnswer(Struct):
    verdict: CriticVerdict
    findings: list[Claim]


class FailingTest(Struct, kw_only=True):
    name: str
    path: str
    text: str
    command: str
    quote: str | None = None  # the task's words; without any, the test has to pass on the old code


class ClaimWithTest(Claim, kw_only=True):
    test: FailingTest | None = None


class DiffCriticAnswer(Struct):
    verdict: CriticVerdict
    findings: list[ClaimWithTest]


class Search(Struct):
    """How a validator shows an absence: the exact text is in these places, and no other."""

    text: str
    within: str | None = None
    found: list[str] = []


class RulingGiven(Struct, kw_only=True):
    id: str
    ruling: Ruling
    reason: str = ""
    path: str | None = None
    line: int | None = None
    quote: str | None = None
    search: Search | None = None


class ValidatorAnswer(Struct):
    rulings: list[RulingGiven]
    missed: list[Claim]
    plan: str | None = None


class Place(Struct):
    """A citation, once sayso has read it."""

    path: str | None = None
    line: int | None = None
    citation: Citation = "unverified"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or "no place"


class Point(Struct, kw_only=True):
    """A finding with its ruling. Ids are F (the critic's), M (missed by it) or A (the opening audit's)."""

    id: str
    round: int
    given: Claim
    place: Place
    ruling: Ruling
    reason: str = ""
    ruling_place: Place
    disputes: str | None = None  # the audit finding that this one says is wrong
    settled: bool = False  # by a person
    objection: Objection | None = None  # its test, which sayso saw fail


class Round(Struct, kw_only=True):
    number: int
    critic_verdict: CriticVerdict
    verdict: Verdict
    counts: dict[str, int]
    sent: Sending


class Review(Struct, kw_only=True):
    subject: Subject
    critic: Agent
    validator: Agent
    rounds: list[Round] = []
    points: list[Point] = []
    not_reviewed: list[str] = []
    plan_diff: str = ""
    notes: list[str] = []
    files: list[str] = []  # reports, relative to the run's folder

    def ruled(self, ruling: Ruling) -> list[Point]:
        return [point for point in self.points if point.ruling == ruling and not point.disputes]
