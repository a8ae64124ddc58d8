"""What sayso asks of an agent program, and the table of those it knows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from sayso.git.repo import Repo
from sayso.harnesses.transcript import Transcript
from sayso.model.agent import Access, Agent, Program, Role, Turn, Usage
from sayso.model.config import Grants
from sayso.model.diagnosis import Diagnosis

# The programs that are found on PATH by name, in order of preference. Each is a module of this package.
PROGRAMS: tuple[Program, ...] = ("codex", "claude")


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
    grants: Grants = field(default_factory=Grants)
    owner: str = ""
    stop: Callable[[], bool] = lambda: False
    watch: Callable[[str, Usage], None] = lambda text, usage: None

    @property
    def thread(self) -> str | None:
        return self.previous.thread if self.previous else None

    @property
    def spent(self) -> Usage:
        """What the conversation used before this turn."""
        return self.previous.thread_usage if self.previous and self.thread else Usage()


class Launch(NamedTuple):
    argv: list[str]
    stdin: str
    env: dict[str, str]  # added to the user's own
    transcript: Transcript


class Harness(Protocol):
    SANDBOXED: bool

    def efforts(self, agent: Agent) -> list[str]:
        """The efforts that the agent's model offers."""

    def validate(self, agent: Agent) -> None:
        """Raise UsageError for a choice that the program would ignore or refuse."""

    def launch(self, agent: Agent, request: TurnRequest, temp: Path) -> Launch:
        """How to take the turn, or RunError if it cannot work. `temp` lasts as long as the turn."""

    def diagnose(self, agent: Agent) -> list[Diagnosis]:
        """Whether the installed program is ready for work."""


def harness_of(agent: Agent) -> Harness:
    return cast(Harness, import_module(f"sayso.harnesses.{agent.program}"))
