"""What sayso asks of an agent program, and the table of those it knows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast, get_args

from sayso.git.core.repo import Repo
from sayso.harnesses.transcript import Transcript
from sayso.model.agent import Access, Agent, Program, Role, Turn, Usage
from sayso.model.config import Grants
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import RunError

if TYPE_CHECKING:
    from sayso.sandbox import Allowance

# The programs that are found on PATH by name, in order of preference. Each is a module of this package.
PROGRAMS: tuple[Program, ...] = tuple(name for name in get_args(Program) if name != "command")
# Asked to resume anything else, a program takes it for a name or a flag, or starts afresh.
THREAD_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True, kw_only=True)
class TurnRequest:
    prompt: str
    role: Role
    access: Access
    repo: Repo
    folder: Path  # receives prompt.md, events.jsonl, stderr.log, answer.md and usage.json
    schema: type | None = None  # the Struct that the answer is held to, where the program can do that
    previous: Turn | None = None  # the turn whose conversation goes on
    web: bool = False
    hides_checks: bool = False
    hidden: list[Path] = field(default_factory=list)  # more that it may not read
    grants: Grants = field(default_factory=Grants)
    owner: str = ""
    stop: Callable[[], bool] = lambda: False
    watch: Callable[[str, Usage], None] = lambda text, usage: None

    @property
    def thread(self) -> str | None:
        return self.previous.thread if self.previous else None

    @property
    def native_thread(self) -> str:
        """The id to resume by."""
        if not THREAD_ID.fullmatch(self.thread or ""):
            raise RunError(f"cannot resume {self.thread!r}: that is not the id of a conversation")
        return str(self.thread)

    @property
    def spent(self) -> Usage:
        """What the conversation used before this turn."""
        return self.previous.thread_usage if self.previous and self.thread else Usage()

    def unreadable(self) -> list[Path]:
        """The user's logins, and sayso's records, where this run or another may have hidden checks."""
        from sayso import sandbox

        records = [self.repo.home] if self.access == "write" or self.hides_checks else []
        return [*records, *self.hidden, *sandbox.kept_from_agents(self.repo.root, self.grants)]

    def allowance(self, temp: Path) -> "Allowance":
        """What a worker may use beyond its tree. Of `temp`, it may write only the folder `work`."""
        from sayso import sandbox

        (temp / "work").mkdir()
        return sandbox.agent_allowance(self.repo, self.grants, temp / "work")


class Launch(NamedTuple):
    argv: list[str]
    stdin: str
    env: dict[str, str]  # added to the user's own
    transcript: Transcript
    placeholders: tuple[str, ...] = ()  # empty entries that its sandbox may leave in the tree
    pauses: tuple[float, ...] = ()  # before each try to go on after an outage that the program gave up on


class Harness(Protocol):
    SANDBOXED: bool

    def models(self, agent: Agent) -> list[str]:
        """The models to offer a user. Others may be named too."""

    def efforts(self, agent: Agent) -> list[str]:
        """The efforts that the agent's model offers."""

    def validate(self, agent: Agent) -> None:
        """Raise UsageError for a choice that the program would ignore or refuse."""

    def launch(self, agent: Agent, request: TurnRequest, temp: Path) -> Launch:
        """How to take the turn, or RunError if it cannot work. `temp` lasts as long as the turn."""

    def login(self, agent: Agent) -> Diagnosis | None:
        """Which login pays for its turns, if the program tells."""

    def conversation_files(self, thread: str) -> list[Path]:
        """Where the program keeps that conversation."""

    def diagnose(self, agent: Agent) -> list[Diagnosis]:
        """Whether the installed program is ready for work."""


def harness_of(agent: Agent) -> Harness:
    return cast(Harness, import_module(f"sayso.harnesses.{agent.program}"))
