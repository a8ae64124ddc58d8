"""Claude Code as a host. It takes a conversation's id at launch."""

import json
import os
import re
from pathlib import Path

import msgspec

from sayso.harnesses.claude import NO_CONNECTORS, home
from sayso.harnesses.claude.events import Tokens
from sayso.harnesses.claude.sandbox import read_denials
from sayso.harnesses.interactive import hooks
from sayso.harnesses.interactive.transcripts import Conversation, Entry, Progress, at, text_of
from sayso.model.agent import Agent
from sayso.model.errors import RunError


def prepare(folder: Path) -> None:
    """Its Stop hook goes on the command line, and trusting a folder is the operator's act."""


def command(
    agent: Agent, args: list[str], marker: str, conversation: Conversation | None, hidden: list[Path]
) -> list[str]:
    """The command line, short of the prompt. A new conversation takes the marker as its id."""
    args, settings = _take_settings(args)
    settings.setdefault("hooks", {}).setdefault("Stop", []).append(hooks.stop_entry())
    if hidden:
        settings.setdefault("permissions", {}).setdefault("deny", []).extend(read_denials(hidden))
    return [
        "claude",
        *args,
        *(["--resume", conversation.id] if conversation else ["--session-id", marker]),
        *(["--model", agent.model] if agent.model else []),
        *(["--effort", agent.effort] if agent.effort else []),
        *("--settings", json.dumps(NO_CONNECTORS | settings)),
        "--",
    ]


def _take_settings(args: list[str]) -> tuple[list[str], Entry]:
    """Only the last `--settings` counts, so ours must carry the operator's."""
    words = [part for word in args for part in (word.split("=", 1) if word[:11] == "--settings=" else [word])]
    if "--settings" not in words:
        return args, {}
    place = words.index("--settings")
    try:
        value = words[place + 1]
        settings = json.loads(
            value if value.lstrip().startswith("{") else Path(value).expanduser().read_bytes()
        )
    except (IndexError, OSError, ValueError, RecursionError) as error:
        raise RunError(f"cannot read the `--settings` in claude's `args`: {error}") from error
    return words[:place] + words[place + 2 :], settings


def literal(prompt: str) -> str:
    """Claude Code would attach the file that an `@path` in an issue names."""
    return re.sub(r"(?<![\w\\])@", r"\\@", prompt)


def find(marker: str, folder: Path, since: float) -> Conversation | None:
    projects = home() / "projects"
    return next((Conversation(marker, str(path)) for path in projects.glob(f"*/{marker}.jsonl")), None)


def transcript(conversation: Conversation, folder: Path) -> Path:
    if not os.path.isfile(conversation.path):
        raise RunError(f"Claude Code conversation {conversation.id} is gone: {conversation.path}")
    return Path(conversation.path)


def follow(progress: Progress, entry: Entry) -> None:
    text = text_of(at(entry, "message", "content"))
    if not progress.started:
        progress.started = entry.get("type") == "user" and progress.marker in text
    elif entry.get("isSidechain"):
        return
    elif entry.get("isApiErrorMessage"):
        progress.error, progress.ended = text, True
    elif entry.get("type") == "assistant":
        used = msgspec.convert(at(entry, "message", "usage") or {}, Tokens)
        progress.usage[str(at(entry, "message", "id"))] = used.usage()
        progress.answer = text or progress.answer
    elif entry.get("subtype") == "turn_duration":
        progress.ended = True
    elif entry.get("subtype") == "stop_hook_summary":
        progress.ended = not entry.get("hookErrors")  # a hook that sends the agent back is listed there
