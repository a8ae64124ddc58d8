"""The record that an interactive agent keeps of a conversation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.model.agent import Usage
from sayso.model.errors import RunError

Entry = dict[str, Any]
_decode = msgspec.json.Decoder(Entry).decode


class Conversation(Struct):
    id: str  # the program's own
    path: str  # its transcript


class Progress(Struct):
    """What a transcript shows of one turn so far."""

    marker: str
    started: bool = False
    ended: bool = False
    answer: str = ""
    error: str | None = None
    usage: dict[str, Usage] = {}  # by model reply, since a reply may be written down more than once


def entries(path: Path, offset: int = 0) -> Iterator[tuple[Entry, int]]:
    """Each whole record from `offset`, with the offset after it. A last line still being written is left."""
    with path.open("rb") as file:
        file.seek(offset)
        for line in file:
            if not line.endswith(b"\n"):
                return
            offset += len(line)
            try:
                yield _decode(line if line.strip() else b"{}"), offset
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise RunError(f"{path} has a record that does not parse") from error


def at(value: Any, *keys: str) -> Any:
    """A nested value, or None where the record has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_of(content: Any) -> str:
    """The text of a message, which is a string or a list of blocks."""
    if isinstance(content, list):
        return "".join(text for block in content if isinstance(text := at(block, "text"), str))
    return content if isinstance(content, str) else ""
