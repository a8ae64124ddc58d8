"""Any other program: the prompt on stdin, the answer on stdout, and no memory but SAYSO_THREAD."""

import uuid
from pathlib import Path

from sayso.harnesses.protocol import Launch, TurnRequest
from sayso.harnesses.transcript import ANSWER_LIMIT, OVERSIZED, Transcript
from sayso.model.agent import Agent
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import UsageError

SANDBOXED = False


def models(agent: Agent) -> list[str]:
    return []


def efforts(agent: Agent) -> list[str]:
    return []


def validate(agent: Agent) -> None:
    if agent.profile:
        raise UsageError(f"a profile is a Codex setting, and {agent.name} is a command")


def launch(agent: Agent, request: TurnRequest, temp: Path) -> Launch:
    choices = {"SAYSO_MODEL": agent.model or "", "SAYSO_EFFORT": agent.effort or ""}
    return Launch(agent.command, request.prompt, choices, Output(request.thread or str(uuid.uuid4())))


def login(agent: Agent) -> Diagnosis | None:
    return None


def conversation_files(thread: str) -> list[Path]:
    return []


def diagnose(agent: Agent) -> list[Diagnosis]:
    return [Diagnosis(agent.name, True, f"runs {agent.command[0]}, with no sandbox")]


class Output(Transcript):
    def __init__(self, thread: str) -> None:
        super().__init__(thread)
        self._output = bytearray()

    def feed(self, chunk: bytes) -> None:
        if len(self._output) + len(chunk) > ANSWER_LIMIT:
            self.refusal = OVERSIZED
        else:
            self._output += chunk

    def close(self) -> None:
        self.answer = self._output.decode("utf-8-sig", errors="replace")
        self.finished = True
        self.said(self.answer)
