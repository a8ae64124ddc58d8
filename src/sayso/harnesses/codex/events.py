"""The events of `codex exec --json`."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from sayso.files import read_end
from sayso.harnesses.transcript import EventStream, Weight
from sayso.model.agent import Usage

_ROLLOUT_END = 1 << 18


class Tokens(Struct):
    """Codex counts for the whole conversation, and counts cached tokens as input too."""

    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0

    def usage(self) -> Usage:
        return Usage(
            self.input_tokens - self.cached_input_tokens, self.cached_input_tokens, self.output_tokens
        )


class Problem(Struct):
    message: str = ""


class FileChange(Struct):
    path: str = ""


class Item(Struct):
    type: str = ""
    text: str = ""
    command: str = ""
    exit_code: int | None = None
    changes: list[FileChange] = []
    server: str = ""
    tool: str = ""
    query: str = ""
    status: str = ""
    error: Problem | None = None


class Event(Struct):
    type: str
    thread_id: str | None = None
    item: Item | None = None
    usage: Tokens | None = None
    error: Problem | None = None


class Rollout:
    """Codex's own file of a conversation. Unlike the events, it has the tokens of an unfinished turn."""

    def __init__(self, sessions: Path, thread: str) -> None:
        self._sessions = sessions
        self._name = f"-{thread}.jsonl"
        self._path: Path | None = None

    def usage(self) -> Usage | None:
        with suppress(OSError):
            self._path = self._path or self._find()
            lines = read_end(self._path, _ROLLOUT_END).splitlines()
            counts = [line for line in lines if b'"total_token_usage"' in line]
            for line in reversed(counts):
                with suppress(ValueError, LookupError, TypeError):
                    total = msgspec.json.decode(line)["payload"]["info"]["total_token_usage"]
                    return msgspec.convert(total, Tokens).usage()
        return None

    def _find(self) -> Path:
        for day in sorted(self._sessions.glob("*/*/*/"), reverse=True):
            if name := next((name for name in os.listdir(day) if name.endswith(self._name)), None):
                return day / name
        raise FileNotFoundError(self._name)


class CodexEvents(EventStream[Event]):
    decoder = msgspec.json.Decoder(Event)

    def __init__(self, sessions: Path, thread: str | None, spent: Usage) -> None:
        super().__init__(thread)
        self._call_worked = False
        self._sessions = sessions
        self._rollout = Rollout(sessions, thread) if thread else None
        # The conversation may have gone on since sayso last saw it.
        self.earlier = (self._rollout and self._rollout.usage()) or spent

    def holds_answer(self, start: bytes) -> bool:
        return b'"agent_message"' in start

    def take(self, event: Event) -> None:
        if event.type == "thread.started" and event.thread_id:
            self._start(event.thread_id)
        elif event.type == "turn.completed":
            self.finished = True
            self._count(event.usage.usage() if event.usage else None)
        elif event.type == "turn.failed":
            self.error = event.error.message if event.error else ""
        elif event.type == "item.started" and event.item:
            self._begin(event.item)
        elif event.type == "item.completed" and event.item:
            self._complete(event.item)

    def tick(self) -> None:
        if self._rollout and not self.finished:
            self._count(self._rollout.usage())

    def _start(self, thread: str) -> None:
        self.began(thread)
        self._rollout = self._rollout or Rollout(self._sessions, thread)

    def _count(self, total: Usage | None) -> None:
        if total:
            pairs = zip(msgspec.structs.astuple(total), msgspec.structs.astuple(self.earlier), strict=True)
            self.usage = Usage(*(max(0, now - then) for now, then in pairs))

    def _begin(self, item: Item) -> None:
        if item.type == "command_execution":
            self.ran(_unwrap(item.command))
        elif item.type == "mcp_tool_call":
            self.saw(Weight.TOOL, f"calls {item.server}.{item.tool}")

    def _complete(self, item: Item) -> None:
        if item.type in ("command_execution", "file_change", "mcp_tool_call"):
            self.answer = ""  # a message before more work was commentary
        if item.type == "agent_message":
            self.answer = item.text
            self.said(item.text)
        elif item.type == "reasoning":
            self.saw(Weight.THOUGHT, item.text)
        elif item.type == "web_search":
            self.saw(Weight.TOOL, f"searches the web for {item.query}")
        elif item.type == "file_change" and item.status != "failed":
            self.saw(Weight.EDIT, f"edits {', '.join(Path(change.path).name for change in item.changes)}")
        elif item.type == "mcp_tool_call":
            self._call_worked |= item.error is None
            self.refused_call = item.error.message if item.error and not self._call_worked else None


def _unwrap(command: str) -> str:
    """The command as the model wrote it, out of `bash -lc '...'`."""
    if len(command) < 1 << 16:
        with suppress(ValueError):
            _, flag, script = shlex.split(command)
            if flag in ("-c", "-lc"):
                return script
    return command
