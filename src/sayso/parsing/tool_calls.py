"""The calls that a delegate may make. One definition validates them and gives the published schema."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

FENCE_TAG = "codex-tool-calls"
MOST_CALLS = 100

Text = Annotated[str, Meta(min_length=1)]


class Call(Struct, tag_field="tool", forbid_unknown_fields=True):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)


class TeamSend(Call, tag="team_send"):
    """A message that needs no answer."""

    to: Text
    text: Text


class AskLead(Call, tag="ask_lead"):
    """A question. The run waits, and the answer comes back on the next turn."""

    question: Text
    context: str | None = None
    options: list[Text] | None = None


class PushNotification(Call, tag="push_notification"):
    """A short message to the lead's notification services."""

    message: Annotated[str, Meta(min_length=1, max_length=200)]


class Todo(Struct):
    subject: Text
    status: str | None = None


class TodoWrite(Call, tag="todo_write"):
    """The agent's list of work, shown to the lead."""

    items: list[Todo]


class EditFile(Call, tag="edit_file"):
    """Replace text that occurs once in a file, or everywhere with `replace_all`."""

    path: Text
    old_string: Text
    new_string: str
    replace_all: bool | None = None


class WriteFile(Call, tag="write_file"):
    """Create or replace a file."""

    path: Text
    content: str


class RunBash(Call, tag="run_bash"):
    """Run a command in the checks' sandbox."""

    command: Text
    timeout_ms: Annotated[int, Meta(ge=1, le=86_400_000)] | None = None
    cwd: str | None = None


WritingCall = EditFile | WriteFile | RunBash
ToolCall = TeamSend | AskLead | PushNotification | TodoWrite | WritingCall
ToolCalls = Annotated[list[ToolCall], Meta(max_length=MOST_CALLS)]


def read_calls(blocks: list[str]) -> tuple[list[ToolCall], str | None]:
    """All the calls of an answer, or none of them and the reason."""
    if len(blocks) > 1:
        return [], f"an answer may hold one `{FENCE_TAG}` block, and this one has {len(blocks)}"
    try:
        return (msgspec.json.decode(blocks[0], type=ToolCalls) if blocks else []), None
    except (msgspec.DecodeError, RecursionError) as error:
        return [], str(error)


def schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The tool calls of a sayso delegate",
        **msgspec.json.schema(ToolCalls),
    }
