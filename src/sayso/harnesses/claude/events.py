"""The events of `claude -p --output-format stream-json`."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.harnesses.transcript import EventStream, Weight
from sayso.model.agent import FailureKind, Usage

_EDITORS = ("Edit", "Write", "NotebookEdit")
_ERRORS: dict[str, FailureKind] = {"authentication_failed": "auth", "billing_error": "usage-limit"}
_SUBJECTS = ("file_path", "notebook_path", "pattern", "query", "url")


class Tokens(Struct):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None

    def usage(self) -> Usage:
        fresh = (self.input_tokens or 0) + (self.cache_creation_input_tokens or 0)
        return Usage(fresh, self.cache_read_input_tokens or 0, self.output_tokens or 0)


class Block(Struct):
    type: str = ""
    text: str = ""
    name: str = ""
    input: dict[str, Any] = {}


class Message(Struct):
    id: str = ""
    content: list[Block] = []
    usage: Tokens | None = None


class RateLimit(Struct, rename="camel"):
    status: str = ""
    resets_at: float | None = None
    overage_status: str | None = None

    @property
    def is_spent(self) -> bool:
        return self.status == "rejected" and self.overage_status in (None, "rejected")


class Event(Struct):
    type: str
    subtype: str = ""
    session_id: str | None = None
    message: Message | None = None
    is_error: bool = False
    result: str | None = None
    errors: list[str] = []
    structured_output: Any = None
    error: Any = None  # of an assistant message: the kind of the API error that it reports
    rate_limit_info: RateLimit | None = None
    total_cost_usd: float | None = None
    usage: Tokens | None = None


class ClaudeEvents(EventStream[Event]):
    decoder = msgspec.json.Decoder(Event)

    def __init__(self, thread: str | None, spent: Usage) -> None:
        super().__init__(thread)
        self.earlier = spent
        self._message_id = ""
        self._api_error = ""
        self._limit = RateLimit()
        self._before_message = Usage()

    def holds_answer(self, start: bytes) -> bool:
        return not start.startswith((b'{"type":"user"', b'{"type":"system"'))

    def take(self, event: Event) -> None:
        if (event.type, event.subtype) == ("system", "init"):
            self.began(event.session_id)
        elif event.type == "assistant" and event.message:
            self._api_error = str(event.error or "")
            self._count(event.message)
            for block in event.message.content:
                self._notice(block)
        elif event.type == "rate_limit_event" and event.rate_limit_info:
            self._limit = event.rate_limit_info
        elif (event.type, event.subtype) == ("system", "api_retry"):
            self.saw(Weight.THOUGHT, "waits for the service")
        elif event.type == "result":
            self._finish(event)

    def _count(self, message: Message) -> None:
        """A message comes once for each of its blocks, with the same usage."""
        if message.id != self._message_id:
            self._message_id, self._before_message = message.id, self.usage
        if message.usage and not self.finished:
            self.usage = self._before_message + message.usage.usage()

    def _notice(self, block: Block) -> None:
        subject = next((str(block.input[key]) for key in _SUBJECTS if key in block.input), "")
        if block.type == "text":
            self.said(block.text)
        elif block.name == "Bash":
            self.ran(str(block.input.get("command", "")))
        elif block.name in _EDITORS:
            self.saw(Weight.EDIT, f"edits {Path(subject).name}")
        elif block.name == "StructuredOutput":
            self.said(msgspec.json.encode(block.input).decode())
        elif block.name:
            self.saw(Weight.TOOL, f"calls {block.name} {subject}")

    def _finish(self, event: Event) -> None:
        if event.usage:  # a command left in the background wakes the model again, with a result of its own
            self.usage = (self.usage if self.finished else Usage()) + event.usage.usage()
        self.finished = True
        self.thread_cost = event.total_cost_usd
        if event.is_error or event.subtype.startswith("error"):  # an API error has the subtype "success"
            self.error = event.result or " ".join(event.errors) or event.subtype
            self.error_kind = _ERRORS.get(self._api_error)
            if self._api_error == "rate_limit" and self._limit.is_spent:
                self.error_kind, self.resets_at = "usage-limit", self._limit.resets_at
        elif event.structured_output is not None:
            self.answer = msgspec.json.encode(event.structured_output).decode()
        else:
            self.answer = event.result or ""
