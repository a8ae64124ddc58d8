"""No turn reaches the connectors of the user's account."""

import json
import subprocess

import pytest

from sayso import harnesses
from sayso.harnesses.claude import hosting as claude_hosting
from sayso.harnesses.codex import hosting as codex_hosting
from sayso.harnesses.protocol import harness_of
from sayso.model.config import Config

TURNS = [("worker", "write"), ("critic", "read"), ("mcp", "read"), ("hosted", "write")]


def launch(name, repo, folder, role, access):
    agent = harnesses.choose(Config(), name)
    if role == "hosted":
        hosting = codex_hosting if name == "codex" else claude_hosting
        return hosting.command(agent, [], "marker", None, [])
    request = harnesses.TurnRequest(prompt="Hello", role=role, access=access, repo=repo, folder=folder)
    return harness_of(agent).launch(agent, request, folder).argv


@pytest.mark.parametrize(("role", "access"), TURNS)
def test_codex_itself_reports_them_off(real_agents, repo, tmp_path, role, access):
    argv = launch("codex", repo, tmp_path, role, access)
    options = [f"--config={word}" for word in argv if word.startswith("features.")]
    listing = subprocess.check_output(["codex", *options, "features", "list"], text=True)
    states = {line.split()[0]: line.split()[-1] for line in listing.splitlines()}
    assert {states[name] for name in ("apps", "browser_use", "browser_use_external", "computer_use")} == {
        "false"
    }


@pytest.mark.parametrize(("role", "access"), TURNS)
def test_claude_is_given_the_setting(real_agents, repo, tmp_path, role, access):
    argv = launch("claude", repo, tmp_path, role, access)
    given = (
        argv[argv.index("--settings") + 1] if role == "hosted" else (tmp_path / "settings.json").read_text()
    )
    assert json.loads(given)["disableClaudeAiConnectors"] is True
