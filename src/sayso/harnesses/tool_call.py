"""One call of an agent's own MCP tool. The result is read from the program's events, not from its model."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from sayso import harnesses, prompts
from sayso.git.core.repo import Repo
from sayso.harnesses.interactive.transcripts import Entry, at, text_of
from sayso.model.agent import Agent
from sayso.model.errors import RunError
from sayso.parsing.answers import read_answer


class _Asked(Struct):
    """A strict schema has no type for any value at all."""

    ok: bool
    result: str


class _Answered(Struct):
    ok: bool
    result: Any = None
    error: Any = None


def call_tool(agent: Agent, repo: Repo, tool: str, arguments: dict[str, Any]) -> Any:
    prompt = prompts.render("mcp-call", tool=tool, arguments=prompts.fenced(json.dumps(arguments), "json"))
    with tempfile.TemporaryDirectory(prefix="sayso-") as folder:
        request = harnesses.TurnRequest(
            prompt=prompt, role="mcp", access="read", schema=_Asked, repo=repo, folder=Path(folder)
        )
        turn = harnesses.take_turn(agent, request)
        if turn.failure:
            raise RunError(turn.failure.cause)
        answer = read_answer(turn.answer, _Answered)
        if not answer.ok:
            raise RunError(f"{agent.name} could not call {tool}: {answer.error or answer.result}")
        if agent.program == "command":
            return answer.result
        calls = list(_calls(Path(folder, "events.jsonl")))
    for name, given, result in reversed(calls):
        if f"_{_plain(name)}".endswith(f"_{_plain(tool)}") and given == arguments:
            with suppress(ValueError, RecursionError):
                return json.loads(result)
            return result
    raise RunError(
        f"{agent.name} says that it called {tool}, but no such call with those arguments succeeded"
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name).lower()


def _calls(events: Path) -> Iterator[tuple[str, Any, str]]:
    """The name, arguments and result of each MCP call that succeeded, as Codex or Claude Code tells them."""
    begun: dict[str, Entry] = {}
    for line in events.read_bytes().splitlines():
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            event = json.loads(line)
            item = at(event, "item")
            if at(item, "type") == "mcp_tool_call" and item["status"] == "completed":
                result = text_of(item["result"]["content"]) or json.dumps(
                    item["result"]["structured_content"]
                )
                yield f"mcp__{item['server']}__{item['tool']}", item["arguments"] or {}, result
            for block in at(event, "message", "content") or []:
                if block["type"] == "tool_use" and block["name"].startswith("mcp__"):
                    begun[block["id"]] = block
                elif block["type"] == "tool_result" and not block.get("is_error"):
                    call = begun[block["tool_use_id"]]
                    yield call["name"], call["input"], text_of(block["content"])
