"""What sayso asks of an agent program that a person can also type into."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from sayso.harnesses.interactive.transcripts import Conversation, Entry, Progress
from sayso.model.agent import Agent


class Host(Protocol):
    """The `hosting` module in an agent's folder."""

    def prepare(self, folder: Path) -> object:
        """Do what the program needs before it can work in this folder."""

    def command(
        self,
        agent: Agent,
        args: list[str],
        marker: str,
        conversation: Conversation | None,
        hidden: list[Path],
    ) -> list[str]:
        """The command line, short of the prompt."""

    def literal(self, prompt: str) -> str:
        """The prompt, written so that the program expands nothing in it."""

    def find(self, marker: str, folder: Path, since: float) -> Conversation | None:
        """The conversation that opened with `marker`, once there is one."""

    def transcript(self, conversation: Conversation, folder: Path) -> Path:
        """The file in which the program records that conversation."""

    def follow(self, progress: Progress, entry: Entry) -> None:
        """Update `progress` from one entry of the transcript."""


def host_of(agent: Agent) -> Host:
    return cast(Host, import_module(f"sayso.harnesses.{agent.program}.hosting"))
