"""`sayso delegate` as a process: without a terminal, on one, killed, and in a tmux pane."""

import os
import subprocess
import sys
import tempfile
import threading

import psutil
import pytest

import sayso
from sayso import demo
from tests.support.delegating import FIX, TASK, asks, call, done
from tests.support.delegating import codex as codex
from tests.support.model_server import Hang
from tests.support.project import BROKEN, FIXED, eventually
from tests.support.tools import need


@pytest.fixture
def tmux(codex, monkeypatch):
    """A server of the test's own, which has none of the variables that the agent needs."""
    need("tmux")
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:  # a socket's path must be short
        monkeypatch.setenv("TMUX_TMPDIR", sockets)
        bare = {name: os.environ[name] for name in ("PATH", "HOME", "LANG", "TMUX_TMPDIR")}

        def run(*arguments):
            return subprocess.run(
                ["tmux", *arguments], env=bare, capture_output=True, text=True, check=True
            ).stdout

        run("new-session", "-d", "-s", "mine", "-x", "200", "-y", "60", "cat")
        yield run
        run("kill-server")


def type_after(tmux, target, shown, line):
    eventually(lambda: shown in tmux("capture-pane", "-p", "-J", "-S", "-", "-t", target))
    tmux("send-keys", "-t", target, "-l", line)
    tmux("send-keys", "-t", target, "Enter")


def test_without_a_terminal_it_exits_5_and_a_later_process_goes_on(project, codex):
    codex.script(asks("Which sign?"), done())
    asked = project.sayso("delegate", TASK, "--json")
    assert (asked.returncode, asked.json["question"]["text"]) == (5, "Which sign?")
    challenge, payer, turn = asked.stderr.splitlines()
    assert "--no-challenge" in challenge and "billed to" in payer and turn.startswith("turn-1:")
    answered = project.sayso("reply", "last", "Use plus")
    assert answered.returncode == 0
    assert "1 file changed (calc.py), verification passed" in answered.stdout
    payer, turn = answered.stderr.splitlines()
    assert "billed to" in payer and turn.startswith("turn-2:")


def test_on_a_terminal_the_question_is_asked_on_the_spot(project, codex):
    codex.script(asks("Which sign?"), done())
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"Use plus\n")
    command = [sys.executable, "-m", "sayso", "delegate", TASK]
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
    ended = subprocess.run(command, env=os.environ | {"TERM": "dumb"}, timeout=120, **streams)
    shown = os.read(keyboard, 1 << 16)
    os.close(keyboard)
    os.close(terminal)
    assert (ended.returncode, b"Which sign?" in shown) == (0, True)
    assert "Use plus" in codex.requests[1].prompt


def test_a_killed_worker_shows_as_failed_keeps_its_edits_and_can_be_resumed(project, codex):
    edit = call("write_file", path="begun", content="x")
    codex.script(asks("", calls=[edit]), Hang(), done())
    started = sayso.delegate(TASK, allow_writes=True, background=True)
    assert codex.hanging.wait(120)
    (worker,) = [each for each in psutil.Process().children() if started.id in each.cmdline()]
    worker.kill()

    dead = sayso.wait(started.id, timeout=60)

    assert (dead.state, dead.failure, [each.path for each in dead.changes]) == (
        "failed",
        "interrupted",
        ["begun"],
    )
    assert f"sayso delegate --continue {dead.id}" in project.sayso("show", dead.id).stdout
    record = sayso.delegate(continue_run=dead.id)
    assert (record.verdict, record.parent) == ("proven", dead.id)
    assert [each.path for each in record.changes] == ["begun", "calc.py"]
    assert "Call 1, write_file: done" in codex.requests[-1].text


def test_a_line_typed_into_the_pane_mid_turn_reaches_the_thread_before_anything_is_applied(
    project, codex, tmux
):
    thinking, typed = threading.Event(), threading.Event()

    def slow_and_wrong(_):
        thinking.set()
        typed.wait(120)
        return done(FIX.replace("a + b", "a * b"))

    codex.script(slow_and_wrong, asks("Plus, then?"), done())
    started = sayso.delegate(TASK, pane=True)
    session = f"sayso-{started.id}"
    assert thinking.wait(120)
    type_after(tmux, session, "goes to the agent", "No products; $(keep) it simple")
    eventually(lambda: "gets that" in tmux("capture-pane", "-p", "-t", session))
    typed.set()

    assert sayso.wait(started.id, timeout=120).question.text == "Plus, then?"
    assert "No products; $(keep) it simple" in codex.requests[1].prompt
    assert ("a * b" in codex.requests[1].text, project.read("calc.py")) == (True, BROKEN)
    type_after(tmux, session, "Type the answer", "Yes, plus")
    type_after(tmux, session, "Press Enter", "")
    assert "Yes, plus" in codex.requests[2].prompt
    assert (sayso.show(started.id).verdict, project.read("calc.py")) == ("proven", FIXED)
    eventually(lambda: session not in tmux("list-sessions"))
    assert not [name for name in os.listdir(tempfile.gettempdir()) if name.startswith("sayso-pane-")]


def test_inside_tmux_the_pane_opens_beside_the_users_and_closing_it_leaves_the_run(codex, tmux, monkeypatch):
    monkeypatch.setenv("TMUX", tmux("display-message", "-p", "#{socket_path},#{pid},0").strip())
    codex.script(asks("Which sign?"))
    started = sayso.delegate(TASK, pane=True)
    eventually(lambda: "Which sign?" in tmux("capture-pane", "-p", "-t", "mine:0.1"))
    tmux("kill-pane", "-t", "mine:0.1")
    sayso.wait(started.id, timeout=120)
    assert [each.id for each in sayso.inbox()] == [started.id]


def test_the_demo_shows_a_question_and_its_answer():
    said = []
    demo.play("delegate", said.append)
    text = "\n".join(said)
    assert text.index("Should add() keep the signs") < text.index("sayso reply") < text.index("proven")
