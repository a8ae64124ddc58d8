"""The real interactive programs in tmux, with scripted model answers."""

import json
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import sayso
from sayso.flows.item import hosted
from sayso.harnesses.interactive import tmux
from tests.support.github_server import TOKEN
from tests.support.loop import NOTHING_MISSED, SOUND, draft
from tests.support.model_server import Shell
from tests.support.project import FIXED, eventually
from tests.support.real_agents import report
from tests.support.tools import need

READ_LOGIN = "cat ~/.config/gh/hosts.yml"
FALSE_DONE_THEN_FIX = [
    Shell("echo 'ZERO = 0' >> calc.py"),
    report("calc.py"),
    Shell("sed -i 's/a - b/a + b/; /ZERO/d' calc.py"),
    report("calc.py"),
]


@pytest.fixture
def hosting(real_agents, loop, monkeypatch):
    """`loop`, with items hosted in tmux. Reviews are by scripted commands."""
    need("tmux")
    loop.project.write({Path.home() / ".config/gh/hosts.yml": "plums"})
    loop.project.agent(SOUND, name="critic")
    loop.project.agent(NOTHING_MISSED, name="validator")
    codex = {"name": "codex", "args": ["-c", 'developer_instructions="from-the-args"']}
    harnesses = [
        *loop.project.config["harnesses"],
        codex,
        {"name": "claude", "args": ["--permission-mode=default", "--allowedTools=Bash"]},
    ]
    loop.project.configure(
        host="tmux",
        checks=["! grep ZERO calc.py"],
        harnesses=harnesses,
        review={"critic": "critic", "validator": "validator"},
    )
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:  # a socket's path must be short
        monkeypatch.setenv("TMUX_TMPDIR", sockets)
        yield loop
        for socket in Path(sockets).glob("*/*"):
            tmux.Session(socket.name).end()


def execute_past_the_dialog(loop, agent, boxes, dialog):
    """Plays the operator, who sees the dialog in `status` and picks its second choice: to trust."""
    loop.open()
    with ThreadPoolExecutor() as pool:
        executed = pool.submit(loop.execute, *boxes)
        try:
            eventually(lambda: executed.done() or dialog in (loop.record.item.dialog or ""))
            assert not executed.done(), loop.last
            assert agent.requests == []

            def press(key, until):
                session = hosted.session_of(loop.record.id)
                eventually(
                    lambda: (
                        until(session.screen())
                        or tmux.run("send-keys", key, server=session.name)
                        or time.sleep(0.3)
                    )
                )

            press("Down", lambda screen: "› 2." in screen or "❯ Yes" in screen)
            press("Enter", lambda screen: dialog not in screen)
            return executed.result(120)
        finally:
            if not executed.done():
                sayso.loop_stop(1)


def test_codex_hosts_an_item_and_resumes_its_own_conversation_and_not_the_newest(hosting, real_agents):
    loop, codex = hosting, real_agents.codex
    answer = codex.next_step
    codex.next_step = lambda request: "A title" if "task title" in request.prompt else answer(request)
    codex.script(draft("The item's own plan."))
    record = execute_past_the_dialog(loop, codex, ["design", "implementation"], "Hooks need review")
    assert "The item's own plan." in loop.last
    assert all(words in codex.requests[0].text for words in ("from-the-args", "Work hosted by sayso"))
    assert loop.record.item.dialog is None
    session = hosted.session_of(record.id)
    assert TOKEN not in str(psutil.Process(session.pane().pid).environ())

    session.end()  # as a reboot would
    codex.script("Another conversation.")
    other = tmux.Session("other")
    other.start(["codex", "--no-daemon", "Something else"], Path(record.worktree), os.environ)
    eventually(lambda: "Another conversation." in other.screen())
    other.end()
    assert len(list(codex.home.glob("sessions/*/*/*/*.jsonl"))) == 2

    assert sayso.loop_attach(1) == ["tmux", "-L", session.name, "attach-session", "-t", session.name]
    eventually(lambda: "The item's own plan." in session.screen(history=200))
    loop.github.say(1, "/sayso approve")
    with loop.project.spawn("loop", "once") as driver:  # killed in the turn, which the next pass attaches to
        first = Shell(f"{FALSE_DONE_THEN_FIX[0].command}; {READ_LOGIN}")
        codex.script(lambda _: driver.kill() or first, *FALSE_DONE_THEN_FIX[1:])
        assert driver.wait(120) == -9
    record = loop.poll()
    resumed = codex.requests[2].text
    assert "The item's own plan." in resumed
    assert "Something else" not in resumed
    assert "refuted" in codex.requests[4].prompt  # the stop gate sent it back
    assert "hosts.yml: Permission denied" in codex.requests[3].tool_output
    assert (record.item.verdict, loop.pushed("calc.py")) == ("proven", FIXED)
    assert record.usage.output == 5 * 40 + 40  # the item's five answers, and its challenger's one
    assert "AGENTS.md" not in loop.project.git("ls-tree", record.branch, cwd=loop.remote)
    loop.say("/sayso stop")
    assert session.pane() is None


def test_claude_hosts_an_item_under_the_id_that_it_was_given(hosting, real_agents, tmp_path):
    loop, claude = hosting, real_agents.claude
    (tmp_path / "private").write_text("never attached")
    claude.script(draft(question="Which way?"), draft("That way."))
    record = execute_past_the_dialog(
        loop, claude, ["design", "implementation", "harness-claude"], "Trust this"
    )
    assert record.question.kind == "question"
    loop.say(f"Like @{tmp_path}/private does")
    assert "That way." in loop.last
    assert "Which way?" in json.dumps(claude.requests[1].history[1:-1])
    assert "never attached" not in claude.requests[1].text
    (transcript,) = claude.home.glob("projects/*/*.jsonl")
    assert f"[sayso {transcript.stem}]" in claude.requests[0].text
    claude.script(Shell(READ_LOGIN), *FALSE_DONE_THEN_FIX)
    assert loop.say("/sayso approve").item.verdict == "proven"
    assert "refuted" in claude.requests[5].text  # the stop gate sent it back
    assert "denied" in claude.requests[3].tool_output and "plums" not in claude.requests[3].text


@pytest.mark.parametrize(
    ("script", "cause"),
    [("echo unknown flag; exit 2", "unknown flag"), ("exec sleep 600", "no codex conversation")],
)
def test_a_host_that_dies_or_leaves_no_rollout_is_a_visible_failure(
    hosting, tmp_path, monkeypatch, script, cause
):
    monkeypatch.setattr(hosted, "_PATIENCE", 0.5 if "sleep" in script else 60)
    (tmp_path / "codex").write_text(f'#!/bin/sh\n[ "$1" = --no-daemon ] || exit 0\n{script}\n')
    (tmp_path / "codex").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    record = hosting.execute("design")
    assert record.verdict == "error"
    assert cause in hosting.last
    assert hosted.session_of(record.id).pane() is None
