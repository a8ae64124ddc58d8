"""The real `codex` and `claude` programs, each talking to a scripted model (see model_server.py).

    def test_a_fix_is_proven(project, real_agent):          # runs twice: with codex, and with claude
        real_agent.script(Shell("sed -i s/-/+/ calc.py"), report("calc.py"))
        project.sayso("run", "-m", "Fix add", "--harness", real_agent.name)
        assert "Fix add" in real_agent.requests[0].prompt

    def test_a_review(project, real_agents):                # both at once, a script each
        real_agents.codex.script({"verdict": "SOUND", "findings": []})
        real_agents.claude.script({"rulings": [], "missed": [], "plan": None})

For the length of the test, `os.environ` is replaced by one built from nothing: both programs on PATH, empty
homes, dummy keys. So the Python API, and any subprocess, use it with no more set-up. Only variables that
point into pytest's temporary folder are carried over, so set any others inside the test.
`real_agents.env` is a copy, and `agent.home` is CODEX_HOME or CLAUDE_CONFIG_DIR.

For the interactive programs, start a tmux server of the test's own (`tmux -S SOCKET`) so that it has these
variables. Their first-run screens are dismissed already; `agent.trust(folder)` answers the one on a folder.

SAYSO_TEST_CODEX and SAYSO_TEST_CLAUDE name other builds to try.
"""

import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.model_server import ModelServer

DUMMY_KEY = "dummy-key-for-a-scripted-model"
_BUNDLES = {"codex": ("codex_cli_bin", "bin/codex"), "claude": ("claude_agent_sdk", "_bundled/claude")}
_OTHER_BUILDS = {name: os.environ.get(f"SAYSO_TEST_{name.upper()}") for name in _BUNDLES}
_TOOLS = ("git", "bwrap", "socat", "tmux", "node", "sh")

_CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 0

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[analytics]
enabled = false

[features]
plugins = false
daemon_auto_start = false
"""


def report(*files, **fields):
    """A worker's answer that says done, and lists these files."""
    lists = {"validation": [], "risks": ["None was measured."], "expectations_changed": []}
    return {"outcome": "done", "summary": "Done.", "files_changed": list(files), **lists, **fields}


def program(name):
    package, path = _BUNDLES[name]
    return Path(_OTHER_BUILDS[name] or Path(find_spec(package).origin).parent / path)


class RealAgent(ModelServer):
    """One program, and the model behind it."""

    def __init__(self, name, home):
        super().__init__()
        self.name = name
        self.home = home
        home.mkdir(parents=True)
        if name == "codex":
            (home / "config.toml").write_text(_CODEX_CONFIG.format(url=self.url))
        else:
            keys = {"approved": [DUMMY_KEY[-20:]], "rejected": []}
            self.set_claude_state(hasCompletedOnboarding=True, theme="dark", customApiKeyResponses=keys)

    def set_claude_state(self, **values):
        path = self.home / ".claude.json"
        path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))

    def add_codex_config(self, tables):
        with (self.home / "config.toml").open("a") as file:
            file.write(f"\n{tables}\n")

    def trust(self, folder):
        """Do what the operator does in the program's dialog about a new folder."""
        if self.name == "codex":
            self.add_codex_config(f'[projects.{json.dumps(str(folder))}]\ntrust_level = "trusted"')
        else:
            self.set_claude_state(projects={str(folder): {"hasTrustDialogAccepted": True}})

    def add_mcp_server(self, name, command, approval="approve"):
        """Declare a stdio MCP server in the user's own config. `approval` is for Codex alone."""
        executable, *arguments = map(str, command)
        if self.name == "codex":
            self.add_codex_config(
                f"[mcp_servers.{name}]\ncommand = {json.dumps(executable)}\nargs = {json.dumps(arguments)}\n"
                f"env_vars = {json.dumps(list(os.environ))}\nrequired = true\n"
                f'default_tools_approval_mode = "{approval}"'
            )
        else:
            self.set_claude_state(mcpServers={name: {"command": executable, "args": arguments}})


class RealAgents(NamedTuple):
    codex: RealAgent
    claude: RealAgent
    env: dict


def _environment(folder, codex, claude):
    for part in ("bin", "home", "tmp"):
        (folder / part).mkdir(exist_ok=True)
    for name in _BUNDLES:
        (folder / "bin" / name).symlink_to(program(name))
    tools = [Path(found).parent for found in map(shutil.which, _TOOLS) if found]
    path = [folder / "bin", Path(sys.executable).parent, *tools, "/usr/bin", "/bin"]
    return {
        "PATH": os.pathsep.join(dict.fromkeys(map(str, path))),
        "HOME": str(folder / "home"),
        "TMPDIR": str(folder / "tmp"),
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        "SHELL": "/bin/bash",
        "GIT_CONFIG_NOSYSTEM": "1",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "CODEX_HOME": str(codex.home),
        "OPENAI_API_KEY": DUMMY_KEY,
        "CLAUDE_CONFIG_DIR": str(claude.home),
        "ANTHROPIC_BASE_URL": claude.url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
    }


@pytest.fixture
def real_agents(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("a")  # short, since the programs make sockets in it
    private = f"{tmp_path_factory.getbasetemp()}{os.sep}"
    with RealAgent("codex", folder / "codex") as codex, RealAgent("claude", folder / "claude") as claude:
        env = _environment(folder, codex, claude)
        carried = {name: value for name, value in os.environ.items() if value.startswith(private)}
        env = carried | env | {"HOME": carried.get("HOME", env["HOME"])}
        for name in os.environ.keys() - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        yield RealAgents(codex, claude, env)


@pytest.fixture(params=list(_BUNDLES))
def real_agent(request, real_agents):
    return getattr(real_agents, request.param)
