"""A GitHub issue on its way to a pull request."""

from typing import Literal

from msgspec import Struct

from sayso.model.verdict import Verdict

DOCUMENTS = ("brainstorm", "requirements", "design", "test plan", "tasks")
PHASES = (*DOCUMENTS, "implementation", "verification", "review")


class Gate(Struct, kw_only=True):
    """What a waiting item listens for."""

    kind: Literal["gate", "question", "error", "feedback", "outage"]
    commands: list[str] = []
    comment: int = 0  # the one that asks; only later comments answer it
    url: str = ""


class Item(Struct, kw_only=True):
    repo: str
    number: int
    url: str = ""
    phase: str = "selection"
    gate: Gate | None = None
    pull: int | None = None
    pull_url: str | None = None
    commit: str | None = None  # the last one pushed
    verdict: Verdict | None = None  # of that commit
    session: str | None = None  # in tmux
    dialog: str | None = None  # open in that session; seen when the status is asked for, never stored
    triggers: list[str] = []  # the label events and comments that can start no other item
    posted: list[int] = []
    heard: list[str] = []

    @property
    def name(self) -> str:
        return f"{self.repo}#{self.number}"


class ItemRequest(Struct, kw_only=True):
    secret: str  # makes the markers of its comments impossible to guess
    harness: str | None = None
    model: str | None = None
    effort: str | None = None
