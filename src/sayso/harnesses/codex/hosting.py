"""Codex as a host. It chooses a conversation's id itself, so the id is read from its rollout."""

import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from sayso.harnesses.codex import NO_CONNECTORS, hiding, home
from sayso.harnesses.codex.events import Tokens
from sayso.harnesses.codex.setup import prepare as prepare
from sayso.harnesses.interactive.transcripts import Conversation, Entry, Progress, at, entries, text_of
from sayso.harnesses.protocol import THREAD_ID
from sayso.model.agent import Agent
from sayso.model.errors import RunError

_DAY = 86400
_CLOCK_SLACK = 2
_CHOOSES_A_SANDBOX = re.compile(r"^-[sp]|sandbox|permissions|^--(?:yolo|profile|approve-for-me)")


def command(
    agent: Agent, args: list[str], marker: str, conversation: Conversation | None, hidden: list[Path]
) -> list[str]:
    """The command line, short of the prompt."""
    return [
        "codex",
        *(["resume"] if conversation else []),
        *([] if "--no-daemon" in args else ["--no-daemon"]),  # a shared daemon has another's variables
        *([] if any(map(_CHOOSES_A_SANDBOX.search, args)) else hiding(agent, hidden)),
        *NO_CONNECTORS,
        *args,
        *(["-p", agent.profile] if agent.profile else []),
        *(["-m", agent.model] if agent.model else []),
        *(["-c", f"model_reasoning_effort={json.dumps(agent.effort)}"] if agent.effort else []),
        "--",
        *([conversation.id] if conversation else []),
    ]


def literal(prompt: str) -> str:
    return prompt


def find(marker: str, folder: Path, since: float) -> Conversation | None:
    """The one conversation in `folder` that opened with `marker`; None if there is no sign of it yet."""
    found, refused = [], []
    for path in _recent(since):
        try:
            meta, opening = _opening(path)
        except (RunError, OSError):
            continue  # it cannot be shown to be ours, and must not stop the search
        if marker in opening:
            try:
                found.append(_identify(path, meta, folder))
            except RunError as cause:
                refused.append(cause)
    if len(found) > 1:
        names = ", ".join(each.path for each in found)
        raise RunError(f"{len(found)} Codex conversations carry this item's marker: {names}")
    if refused and not found:
        raise refused[0]
    return found[0] if found else None


def transcript(conversation: Conversation, folder: Path) -> Path:
    """The bound rollout, if it still is that conversation. The store is not searched again."""
    path = Path(conversation.path)
    try:
        same = _identify(path, _opening(path)[0], folder) == conversation
    except OSError as cause:
        raise RunError(f"Codex conversation {conversation.id} is gone: {path}: {cause.strerror}") from cause
    if not same:
        raise RunError(f"{path} no longer holds the Codex conversation {conversation.id}")
    return path


def follow(progress: Progress, entry: Entry) -> None:
    event = at(entry, "payload", "type") if entry.get("type") == "event_msg" else None
    if not progress.started:
        progress.started = progress.marker in _said(entry)
    elif event == "token_count" and (last := at(entry, "payload", "info", "last_token_usage")):
        reply = str(at(entry, "payload", "info", "total_token_usage"))
        progress.usage[reply] = msgspec.convert(last, Tokens).usage()
    elif event == "task_complete":
        progress.answer = at(entry, "payload", "last_agent_message") or ""
        progress.error = at(entry, "payload", "error", "message")
        progress.ended = True


def _said(entry: Entry) -> str:
    """The user's words, if this record holds them."""
    item = at(entry, "payload", "item") if entry.get("type") == "event_msg" else None
    return text_of(at(item, "content")) if at(item, "type") == "UserMessage" else ""


def _inside(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to((home() / "sessions").resolve())


def _recent(since: float) -> Iterator[Path]:
    """Rollouts written since the launch. Codex files them by local date, so a day is allowed each way."""
    for moment in range(int(since) - _DAY, int(time.time()) + _DAY + 1, _DAY):
        day = home() / "sessions" / time.strftime("%Y/%m/%d", time.gmtime(moment))
        if day.is_dir() and _inside(day):
            for file in os.scandir(day):
                named = file.name.startswith("rollout-") and file.name.endswith(".jsonl")
                if named and file.is_file() and file.stat().st_mtime >= since - _CLOCK_SLACK:
                    yield Path(file.path)


def _opening(path: Path) -> tuple[Entry, str]:
    """A rollout's first record and first prompt. Nothing after them is read."""
    if not _inside(path):
        raise RunError(f"{path} leads out of Codex's sessions folder")
    records = (entry for entry, _ in entries(path))
    return next(records, {}), next(filter(None, map(_said, records)), "")


def _identify(path: Path, meta: Entry, folder: Path) -> Conversation:
    thread, cwd = at(meta, "payload", "id"), at(meta, "payload", "cwd")
    if meta.get("type") != "session_meta" or not isinstance(thread, str) or not THREAD_ID.fullmatch(thread):
        raise RunError(f"{path} has no conversation id that is safe to resume by")
    if not isinstance(cwd, str) or not os.path.isabs(cwd):
        raise RunError(f"{path} names no absolute working directory")
    if not os.path.isdir(cwd) or not os.path.samefile(cwd, folder):
        raise RunError(f"{path} is a conversation in {cwd}, not in {folder}")
    return Conversation(thread, str(path))
