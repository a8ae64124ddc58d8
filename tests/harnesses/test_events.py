"""Reading event streams, whatever is in them."""

import json
import tracemalloc
from pathlib import Path
from typing import Literal

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.harnesses import strict_schema
from sayso.harnesses.claude.events import ClaudeEvents
from sayso.harnesses.codex.events import CodexEvents
from sayso.harnesses.transcript import EVENT_LIMIT, OVERSIZED
from sayso.model.agent import Usage
from tests.support.model_server import schema_fault

EVENTS = {
    "codex": [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.completed", "item": {"type": "file_change", "changes": [{"path": "/a/calc.py"}]}},
        {
            "type": "item.started",
            "item": {"type": "command_execution", "command": "/bin/bash -lc 'make test'"},
        },
        {"type": "error", "message": "Reconnecting: status 429"},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "直した"}},
        {
            "type": "turn.completed",
            "usage": {"input_tokens": 9, "cached_input_tokens": 2, "output_tokens": 1},
        },
    ],
    "claude": [
        {"type": "system", "subtype": "init", "session_id": "t"},
        {
            "type": "assistant",
            "message": {"content": [{"name": "Edit", "input": {"file_path": "/a/calc.py"}}]},
        },
        {"type": "assistant", "message": {"content": [{"name": "Bash", "input": {"command": "make test"}}]}},
        {
            "type": "result",
            "result": "直した",
            "usage": {
                "input_tokens": 3,
                "cache_creation_input_tokens": 4,
                "cache_read_input_tokens": 2,
                "output_tokens": 1,
            },
        },
    ],
}
EXPECTED = ("直した", "t", Usage(7, 2, 1), ["make test"], "edits calc.py", True, None, None)

each_program = pytest.mark.parametrize("program", EVENTS)
quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


def lines(events):
    return [json.dumps(event, ensure_ascii=False).encode() + b"\n" for event in events]


def read(program, chunks):
    stream = (
        CodexEvents(Path("/nowhere"), None, Usage()) if program == "codex" else ClaudeEvents(None, Usage())
    )
    for chunk in chunks:
        stream.feed(chunk)
    stream.close()
    return stream


def summary(stream):
    fields = ("answer", "thread", "usage", "commands", "highlight", "finished", "error", "refusal")
    return tuple(getattr(stream, name) for name in fields)


def mutated(value, data):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 4)):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[key] = mutated(value[key], data)
        return copy
    return data.draw(values)


@each_program
@quick
@given(noise=st.binary(max_size=20), unknown=values, size=st.integers(1, 99))
def test_unknown_events_noise_and_chunking_change_nothing(program, noise, unknown, size):
    between = noise + b"\n" + lines([{"type": "from.the.future", "item": unknown}])[0]
    data = between.join(lines(event | {"new": unknown} for event in EVENTS[program])).rstrip()

    assert summary(read(program, (data[at : at + size] for at in range(0, len(data), size)))) == EXPECTED


@each_program
@quick
@given(data=st.data())
def test_a_misshapen_event_leaves_a_usable_transcript(program, data):
    stream = read(program, lines(mutated(event, data) for event in EVENTS[program]))

    assert isinstance(stream.answer, str)
    assert stream.highlight.isprintable()


def test_a_message_before_more_work_is_not_the_answer():
    events = [*EVENTS["codex"][:-1], {"type": "item.completed", "item": {"type": "command_execution"}}]

    assert read("codex", lines([*events, EVENTS["codex"][-1]])).answer == ""


@each_program
def test_memory_stays_flat_through_one_huge_line_and_many_commands(program):
    def chunks():
        yield from lines(EVENTS[program][:3])
        yield b'{"type":"user","output":"'
        yield from (b"x" * (1 << 20) for _ in range(256))
        yield b'"}\n'
        command = lines(EVENTS[program][2:3])[0].replace(b"make test", b"x" * 100_000)
        yield from (command for _ in range(400))
        yield from lines(EVENTS[program][3:])

    tracemalloc.start()
    stream = read(program, chunks())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (stream.answer, stream.commands) == ("直した", None)
    assert peak < 2 * EVENT_LIMIT


@pytest.mark.parametrize(
    ("program", "start"),
    [
        ("codex", b'{"type":"item.completed","item":{"type":"agent_message"'),
        ("claude", b'{"type":"assistant"'),
    ],
)
def test_an_endless_answer_is_refused_before_its_line_ends(program, start):
    stream = read(program, [])
    stream.feed(start + b" " * EVENT_LIMIT)

    assert stream.refusal == OVERSIZED


def test_a_schema_is_made_strict_and_keeps_fields_named_like_keywords():
    class Inner(msgspec.Struct):
        default: Literal["a", "b"] = "a"
        title: str | None = None

    class Outer(msgspec.Struct):
        items: list[Inner] = []
        properties: Inner | None = None

    schema = strict_schema(Outer)

    assert schema_fault(msgspec.json.schema(Outer))
    assert schema_fault(schema) is None
    assert schema["properties"]["items"]["items"]["required"] == ["default", "title"]
