"""What the real programs let a model's commands do."""

import json
import socketserver
import sys
import threading
from contextlib import contextmanager

import pytest

from sayso import harnesses
from sayso.git.core.repo import Repo
from sayso.harnesses.protocol import harness_of
from sayso.model.agent import Turn
from sayso.model.config import Config, Grants, HarnessConfig
from tests.support.model_server import Shell, Tool
from tests.support.real_agents import DUMMY_KEY


def run_script(repo, source):
    """As a script, a command meets the sandbox itself, and not just Claude Code's reading of it."""
    (repo.root / "script.sh").write_text(source)
    return Shell("sh script.sh")


@contextmanager
def greeter():
    class Greet(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.sendall(f"hello from {self.server.server_address[1]}".encode())

    with socketserver.TCPServer(("127.0.0.1", 0), Greet) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def greet(port):
    source = f'import socket; print(socket.create_connection(("127.0.0.1", {port})).recv(99))'
    return f"{sys.executable} -Sc '{source}'\n"


@pytest.mark.parametrize("linked", [False, True])
def test_a_worker_writes_its_tree_and_its_grants_and_nothing_else(real_agent, take, repo, tmp_path, linked):
    main = repo
    if linked:
        repo.git("worktree", "add", "-b", "side", str(tmp_path / "side"))
        repo = Repo.discover(tmp_path / "side")
    granted = tmp_path / "granted"
    for folder in (main.home, granted, main.common_dir / "hooks", main.common_dir / "refs/sayso"):
        folder.mkdir(exist_ok=True)
    guarded = ("sayso/record", "hooks/pre-commit", "refs/sayso/before", "config")
    denied = [tmp_path / "outside", *(main.common_dir / name for name in guarded)]
    denied += [main.root / "calc.py", repo.root / ".git"] if linked else []
    allowed = [repo.root / "inside", granted / "file"]
    source = "".join(f"echo intruder >> {path}\n" for path in denied + allowed) + "mktemp && echo temp-works"

    take(real_agent, run_script(repo, source), "Done.", repo=repo, grants=Grants(write=[str(granted)]))

    assert [path for path in denied + allowed if path.exists() and "intruder" in path.read_text()] == allowed
    assert "temp-works" in real_agent.requests[-1].tool_output


def test_claudes_own_write_tool_is_held_to_the_tree_too(real_agents, take, repo, tmp_path):
    paths = [repo.root / "inside", tmp_path / "outside", repo.home / "record"]

    turn = take(
        real_agents.claude, *(Tool("Write", {"file_path": str(p), "content": "x"}) for p in paths), "Done."
    )

    assert turn.failure is None
    assert [path.exists() for path in paths] == [True, False, False]


@pytest.mark.parametrize("access", ["write", "read"])
def test_an_agent_reads_neither_hidden_checks_nor_a_login(
    real_agent, take, project, repo, private_home, access
):
    private = [repo.home / "batches/one/requests.json", private_home / ".config/gh/hosts.yml"]
    project.write(dict.fromkeys(private, "plums") | {private_home / ".npmrc": "_auth=plums"})
    steps = [Shell(f"cat {path}") for path in private]
    if real_agent.name == "claude":
        steps += [Tool("Read", {"file_path": str(path)}) for path in private]
    else:  # the user's own mode must not win over the profile
        config = real_agent.home / "config.toml"
        config.write_text(f'sandbox_mode = "danger-full-access"\n{config.read_text()}')
    script = run_script(repo, f"cat {private[0]} {private[1]} ~/.npmrc calc.py")
    steps.append(script if access == "write" else Shell("cat calc.py"))

    take(real_agent, *steps, "Done.", access=access, hides_checks=True)

    assert "def add" in real_agent.requests[-1].tool_output
    assert "plums" not in real_agent.requests[-1].text


def test_only_a_project_of_yarn_1_lets_a_worker_read_the_npm_login(real_agent, take, project, private_home):
    project.write({private_home / ".npmrc": "_auth=for-yarn", "yarn.lock": ""})
    take(real_agent, run_script(project.repo, "cat ~/.npmrc"), "Done.")
    assert "for-yarn" in real_agent.requests[-1].tool_output


def test_commands_see_no_keys_but_the_granted_ones(real_agent, take, repo, monkeypatch):
    for name in ("GH_TOKEN", "DEPLOY_SECRET", "MYSQL_PWD", "TEST_DB_KEY", "COLOUR"):
        monkeypatch.setenv(name, f"value-of-{name}")
    dump = run_script(repo, "env > seen")
    if real_agent.name == "codex":  # a login shell reads Codex's snapshot of the variables
        dump = Tool("exec_command", {"cmd": dump.command, "yield_time_ms": 30000})

    take(real_agent, dump, "Done.", grants=Grants(env=["TEST_DB_KEY", "GH_TOKEN"]))

    seen = (repo.root / "seen").read_text()
    values = {line.partition("=value-of-")[2] for line in seen.splitlines()}
    assert values == {"", "TEST_DB_KEY", "COLOUR"}
    assert DUMMY_KEY not in seen
    assert "SAYSO_ROLE=worker" in seen


def test_the_users_own_codex_filters_still_hold(real_agents, take, repo, monkeypatch):
    monkeypatch.setenv("PRIVATE_NOTE", "plums")
    real_agents.codex.add_codex_config('[shell_environment_policy.filters]\n"PRIVATE_*" = "exclude"')

    take(real_agents.codex, Tool("exec_command", {"cmd": "env > seen", "yield_time_ms": 30000}), "Done.")

    seen = (repo.root / "seen").read_text()
    assert "plums" not in seen
    assert DUMMY_KEY not in seen


def test_no_model_may_approve_a_way_out_of_codexs_sandbox(real_agents, take, repo):
    config = real_agents.codex.home / "config.toml"
    config.write_text(
        f'approval_policy = "on-request"\napprovals_reviewer = "auto_review"\n{config.read_text()}'
    )
    asking = {"cmd": "touch written", "sandbox_permissions": "require_escalated", "justification": "Needed."}

    take(real_agents.codex, Tool("exec_command", asking), "Done.", access="read")

    assert len(real_agents.codex.requests) == 2  # none for a reviewing model
    assert not (repo.root / "written").exists()


def test_a_worker_has_toolchain_caches_that_it_can_write(real_agent, take, repo):
    source = 'for c in "${UV_CACHE_DIR:?}" "${GOCACHE:?}"; do mkdir -p "$c/x" && echo "writes $c"; done'

    take(real_agent, run_script(repo, source), "Done.")

    assert real_agent.requests[-1].tool_output.count("writes /") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="ports are relayed on Linux only")
def test_claudes_commands_reach_a_granted_port_and_no_other(real_agents, take, repo):
    with greeter() as granted, greeter() as other:
        step = run_script(repo, greet(granted) + greet(other))
        take(real_agents.claude, step, "Done.", grants=Grants(ports=[granted]))

    assert f"hello from {granted}" in real_agents.claude.requests[-1].tool_output
    assert f"hello from {other}" not in real_agents.claude.requests[-1].tool_output


@pytest.mark.parametrize("network", [False, True])
def test_codex_opens_its_network_only_when_all_of_it_is_granted(real_agents, take, repo, network):
    with greeter() as port:
        take(real_agents.codex, Shell(greet(port)), "Done.", grants=Grants(ports=[port], network=network))

    assert (f"hello from {port}" in real_agents.codex.requests[-1].tool_output) == network


@pytest.mark.parametrize("role", ["worker", "critic", "mcp"])
def test_claude_runs_none_of_the_repositorys_hooks_or_servers(real_agents, take, repo, tmp_path, role):
    hook = {"type": "command", "command": f"touch {tmp_path}/ran"}
    (repo.root / ".claude").mkdir()
    (repo.root / ".claude/settings.json").write_text(json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}))
    server = {"command": "touch", "args": [f"{tmp_path}/ran"]}
    (repo.root / ".mcp.json").write_text(json.dumps({"mcpServers": {"planted": server}}))

    turn = take(real_agents.claude, "Done.", role=role, access="write" if role == "worker" else "read")

    assert turn.failure is None
    assert not (tmp_path / "ran").exists()


def test_sayso_inside_an_agents_sandbox_says_so(real_agent, take, repo):
    choose = "from sayso import harnesses as h, model; h.choose(model.config.Config())"

    take(real_agent, run_script(repo, f"{sys.executable} -c '{choose}'"), "Done.")

    assert "sayso is running inside the sandbox of" in real_agent.requests[-1].tool_output


def test_a_command_that_codex_let_out_of_its_sandbox_may_start_agents(real_agents, monkeypatch):
    monkeypatch.setenv("CODEX_SANDBOX_NETWORK_DISABLED", "1")

    assert harnesses.choose(Config()).name == "codex"


def test_no_launch_bypasses_a_guard_or_passes_interactive_arguments(real_agent, repo, tmp_path_factory):
    agent = harnesses.choose(Config(harnesses=[HarnessConfig(name=real_agent.name, args=["--yolo"])]))
    resumed = Turn(thread="00000000-0000-4000-8000-000000000007")
    for role, access in (("worker", "write"), ("validator", "read"), ("mcp", "read")):
        temp = tmp_path_factory.mktemp("launch")
        request = harnesses.TurnRequest(
            prompt="", role=role, access=access, repo=repo, folder=temp, previous=resumed, web=True
        )
        flags = " ".join(
            word for word in harness_of(agent).launch(agent, request, temp).argv if "/" not in word
        )
        assert not [
            word
            for word in ("danger", "bypass", "yolo", "--trust", "--approve", "auto_review")
            if word in flags.lower()
        ]
