"""An agent, and what one turn of it gave."""

from typing import Literal

from msgspec import Struct

Program = Literal["codex", "claude", "command"]
Role = Literal["worker", "challenger", "critic", "validator", "delegate", "mcp"]
Outcome = Literal["done", "unchanged", "blocked"]
Access = Literal["read", "write"]
FailureKind = Literal[
    "crash", "timeout", "rate-limit", "usage-limit", "context", "auth", "empty", "cancelled", "interrupted"
]

LIMITS: tuple[FailureKind, ...] = ("usage-limit", "rate-limit")
TURN_TIMEOUT = 3600.0


class Agent(Struct, kw_only=True, omit_defaults=True):
    """A harness with every choice made, pinned for the whole run."""

    name: str
    program: Program
    command: list[str] = []
    model: str | None = None
    effort: str | None = None
    profile: str | None = None
    timeout: float = TURN_TIMEOUT


class Usage(Struct, frozen=True):
    """Tokens. `input` leaves out cached ones, so the three add up."""

    input: int = 0
    cached: int = 0
    output: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.input + other.input, self.cached + other.cached, self.output + other.output)

    @property
    def total(self) -> int:
        return self.input + self.cached + self.output


class Failure(Struct):
    kind: FailureKind
    cause: str
    resets_at: float | None = None  # of a limit, in seconds since 1970, where the program tells


class Limit(Struct, frozen=True):
    """A usage or rate limit that a harness met."""

    harness: str
    resets_at: float | None = None


class Turn(Struct, kw_only=True):
    answer: str = ""
    thread: str | None = None
    usage: Usage = Usage()
    thread_usage: Usage = Usage()  # of the whole conversation so far
    cost: float | None = None  # in US dollars at list prices, where the program tells
    thread_cost: float = 0.0
    exit_code: int | None = None
    failure: Failure | None = None
    stderr: str = ""  # its end
    commands: list[str] | None = None  # None where the program does not tell
    highlight: str = ""  # the most telling event, as one line


class Validation(Struct):
    command: str
    passed: bool


class Reply(Struct):
    """An answer to a comment on a line of a pull request."""

    comment: int
    text: str


class Report(Struct, kw_only=True):
    """What a worker claims. Nothing in it is a fact."""

    outcome: Outcome = "done"
    summary: str = ""
    files_changed: list[str] = []  # relative to the tree; may be folders or globs
    lists_files: bool = True  # False for prose, which only mentions some
    validation: list[Validation] = []
    risks: list[str] = []
    expectations_changed: list[str] | None = None  # None where the answer has no such field
    replies: list[Reply] = []
    prose: str = ""  # a Markdown report; of free prose, the sentences that own up to an edit
