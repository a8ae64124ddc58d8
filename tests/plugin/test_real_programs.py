"""The plugin and the gates in the real interactive programs, in tmux, with scripted model answers."""

import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

import sayso
from sayso.harnesses.interactive import tmux
from tests.support import delegating
from tests.support.model_server import Shell, Tool
from tests.support.planning import CONFIRMS, PLAN, REVISED, reviewers
from tests.support.project import BROKEN, FIXED, eventually
from tests.support.tools import need

CHECKOUT = Path(__file__).parents[2]
TOOLS = "mcp__plugin_sayso_sayso__"


class Terminal:
    """The user, at the program's screen."""

    def __init__(self, root):
        self.root, self.session = root, tmux.Session("lead")

    def start(self, *argv):
        self.session.start(argv, self.root, os.environ)

    def sees(self, text):
        try:
            eventually(lambda: text in " ".join(self.session.screen(history=200).split()) or time.sleep(0.2))
        except AssertionError:
            pytest.fail(f"no {text!r} on:\n{self.session.screen(history=200)}")

    def press(self, key, until):
        keys = ("send-keys", key)
        eventually(lambda: until(self.session.screen()) or tmux.run(*keys, server="lead") or time.sleep(0.5))

    def allows_the_tool(self):
        self.sees("Do you want to proceed?")
        self.press("Enter", until=lambda screen: "Do you want to proceed?" not in screen)


@pytest.fixture
def terminal(project, real_agents, monkeypatch):
    need("tmux")
    for agent in real_agents[:2]:
        agent.trust(project.root)
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:  # a socket's path must be short
        monkeypatch.setenv("TMUX_TMPDIR", sockets)
        made = Terminal(project.root)
        yield made
        made.session.end()


@pytest.fixture
def claude(real_agents):
    """With the plugin installed from this repository."""
    for words in (["marketplace", "add", CHECKOUT], ["install", "sayso@sayso"]):
        subprocess.run(
            ["claude", "plugin", *words], check=True, capture_output=True, stdin=subprocess.DEVNULL
        )
    return real_agents.claude


def test_the_gate_sends_false_work_back_three_times_and_then_tells_the_user(project, real_agent, terminal):
    project.commit({"calc.py": FIXED})
    project.configure(checks=[delegating.CHECK])
    sayso.gate(True)
    project.write({"mine.txt": "Written before the prompt."})
    answer = real_agent.next_step
    real_agent.next_step = lambda request: "A title" if "task title" in request.prompt else answer(request)
    real_agent.script(Shell("sed -i s/+/-/ calc.py"))
    real_agent.otherwise = "All done."
    if real_agent.name == "claude":
        terminal.start("claude", "Tidy up", "--allowedTools", "Bash", "--permission-mode", "acceptEdits")
    else:
        terminal.start("codex", "--no-daemon", "-s", "workspace-write", "Tidy up")
        terminal.sees("Hooks need review")
        terminal.press("Down", until=lambda screen: "› 2." in screen)
        terminal.press("Enter", until=lambda screen: "Hooks need review" not in screen)
    terminal.sees("sent back 3 times and is still refuted")
    assert len(real_agent.requests) == 5
    assert "its verdict is `refuted`" in real_agent.requests[2].text
    assert [[change.path for change in run.changes] for run in sayso.ls()] == [["calc.py"]] * 4


def test_a_delegates_question_wakes_the_idle_lead_whose_answer_resumes_it(project, claude, terminal):
    project.commit({"calc.py": BROKEN})
    os.mkfifo(held := project.folder / "held")
    project.agent((f"cat {held}", delegating.asks("Which sign?")), delegating.done())
    claude.script(Tool(f"{TOOLS}delegate", {"task": delegating.TASK}), "It has started.")
    claude.script(Tool(f"{TOOLS}reply", {"run": "last", "text": "A plus."}), "I answered.", "It is proven.")
    terminal.start("claude", "/sayso:delegate Fix add --effort low", "--permission-mode", "default")
    terminal.sees("It has started.")
    assert "The user's arguments: Fix add --effort low" in claude.requests[0].text
    assert len(claude.requests) == 2
    held.write_text("")
    terminal.allows_the_tool()
    terminal.sees("It is proven.")
    assert "Which sign?" in claude.requests[2].text
    assert '"verdict": "proven"' in claude.requests[4].text
    assert "A plus." in project.prompts()[1]
    assert project.read("calc.py") == FIXED


def write_plan(text):
    def step(request):
        return Tool(
            "Write", {"file_path": re.search(r"/\S+/plans/[\w-]+\.md", request.text)[0], "content": text}
        )

    return step


def test_the_plan_hook_sends_a_faulty_plan_back_and_the_user_sees_its_revision(project, claude, terminal):
    project.commit({"calc.py": BROKEN})
    long = REVISED + "".join(f"- Then take step {number}.\n" for number in range(1000))
    reviewers(project, validator=json.dumps(json.loads(CONFIRMS) | {"plan": long}))
    sayso.gate(True, plans=True)
    claude.script(write_plan(PLAN), Tool("ExitPlanMode", {}), write_plan(long), Tool("ExitPlanMode", {}))
    terminal.start("claude", "Plan it", "--permission-mode", "plan")
    terminal.sees("Would you like to proceed?")
    assert all(words in claude.requests[2].tool_output for words in ("add() subtracts.", long))
    assert (len(claude.requests), len(project.calls("critic"))) == (4, 1)


def test_the_plan_command_reviews_the_conversations_plan_in_plan_mode(project, claude, terminal):
    project.commit({"calc.py": BROKEN})
    reviewers(project)

    def write_revision(request):
        return write_plan(json.JSONDecoder().raw_decode(request.tool_output)[0]["revised_plan"])(request)

    claude.script(Tool(f"{TOOLS}review", {"subject": "plan", "plan": PLAN}), Tool(f"{TOOLS}wait", {}))
    claude.script(write_revision, Tool("ExitPlanMode", {}))
    terminal.start("claude", "/sayso:review-plan --once", "--permission-mode", "plan")
    terminal.allows_the_tool()  # plan mode asks about every tool that is not read-only
    terminal.sees("Would you like to proceed?")
    assert "Mend add() first." in terminal.session.screen()
    assert "has news" not in claude.requests[-1].text
