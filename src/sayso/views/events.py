"""The event streams of Codex and Claude Code, for a person who watches them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

_LONGEST_EVENT = 1 << 24
_BOOKKEEPING = {"thread.started", "turn.started", "turn.completed", "system", "result"}


def readable(logs: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """The same logs, with each event as the message, command or output that it holds."""
    unfinished: dict[str, bytes] = {}
    for name, chunk in logs:
        if name.endswith("events.jsonl"):
            *lines, rest = (unfinished.pop(name, b"") + chunk).split(b"\n")
            chunk = b"".join(map(_shown, lines))
            if rest.startswith(b'{"') and len(rest) < _LONGEST_EVENT:
                unfinished[name] = rest
            else:
                chunk += rest
        if chunk:
            yield name, chunk
    yield from unfinished.items()


def _shown(line: bytes) -> bytes:
    try:
        texts = [text.rstrip() for text in _words(json.loads(line))]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return line + b"\n"  # what is not understood is shown as it is
    return "".join(f"{text}\n" for text in texts if text).encode(errors="replace")


def _words(event: Any) -> list[str]:
    match event:
        case {"type": "item.started", "item": {"command": command}}:
            return [f"$ {command}"]
        case {"type": "item.started"}:
            return []
        case {"type": "item.completed", "item": item}:
            return _words(item)
        case {"type": "assistant" | "user", "message": {"content": list(blocks)}}:
            return [text for block in blocks for text in _words(block)]
        case {"type": "file_change", "changes": changes}:
            return [f"{change['kind']} {change['path']}" for change in changes]
        case {"type": "tool_use", "name": name, "input": given}:
            other = f"{name} {given.get('file_path') or json.dumps(given, ensure_ascii=False)}"
            return [f"$ {given['command']}" if "command" in given else other]
        case {"type": kind} if kind in _BOOKKEEPING and not event.get("is_error"):
            return []
        case {"type": _} if keys := event.keys() & {"text", "thinking", "aggregated_output", "content"}:
            return [event[key] for key in sorted(keys)]
    raise LookupError
