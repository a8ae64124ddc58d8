"""What an ordinary day asks of the real programs: a shell, skills, outages, limits and bills."""

import json
import shutil
import sys
import threading
import time
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from sayso import harnesses
from sayso.harnesses import codex, failures
from sayso.model.agent import Agent
from sayso.model.config import Config, Grants
from sayso.model.errors import UsageError
from tests.support.model_server import USAGE, Error, Shell, Tool
from tests.support.real_agents import report
from tests.support.tools import need


def in_zsh(agent, command, monkeypatch):
    monkeypatch.setenv("SHELL", need("zsh"))
    if agent.name == "claude":
        return Shell(command)
    return Tool(
        "exec_command", {"cmd": command, "shell": need("zsh"), "login": False, "yield_time_ms": 30000}
    )


def test_a_worker_chains_a_here_document_a_loop_and_a_test_under_zsh(real_agent, take, repo, monkeypatch):
    chain = (
        "cat > test_it.py <<'EOF'\ndef test_it(): pass\nEOF\n"
        "for n in a b; do echo x > $n.txt; done\n"
        'cd . && PYTHONPATH=. python -m pytest -q 2>&1 | tail -1; echo "ended $? in zsh $ZSH_VERSION"'
    )

    take(real_agent, in_zsh(real_agent, chain, monkeypatch), "Done.")

    output = real_agent.requests[-1].tool_output
    assert "1 passed" in output and "ended 0 in zsh 5" in output
    assert (repo.root / "b.txt").exists()


def test_a_codex_reviewer_has_here_documents_and_still_writes_no_file(real_agents, take, repo, monkeypatch):
    step = in_zsh(real_agents.codex, "tr a-z A-Z <<EOF\nplums\nEOF\ntouch written", monkeypatch)

    take(real_agents.codex, step, "Done.", access="read")

    assert "PLUMS" in real_agents.codex.requests[-1].tool_output
    assert not (repo.root / "written").exists()


def test_claude_approves_nothing_in_advance_that_the_user_lets_out_of_its_sandbox(
    real_agents, take, tmp_path
):
    settings = {"sandbox": {"excludedCommands": ["python", "python:*"]}}
    (real_agents.claude.home / "settings.json").write_text(json.dumps(settings))

    take(real_agents.claude, Shell(f"python -c \"open('{tmp_path}/outside', 'w')\""), "Done.")

    assert not (tmp_path / "outside").exists()


def test_claude_cannot_ask_its_way_out_of_the_sandbox(real_agents, take, tmp_path):
    asking = {"command": f"python -c \"open('{tmp_path}/outside', 'w')\"", "dangerouslyDisableSandbox": True}

    take(real_agents.claude, Tool("Bash", asking), "Done.")

    assert len(real_agents.claude.requests) == 2
    assert not (tmp_path / "outside").exists()


def test_the_projects_skills_are_offered(real_agent, take, project):
    skill = "---\r\nname: plum\r\ndescription: >-\r\n  Quince lore\r\n---\r\nUse damsons.\r\n"
    folder = {"codex": ".agents", "claude": ".claude"}[real_agent.name]
    project.write({f"{folder}/skills/plum/SKILL.md": skill})

    take(real_agent, Shell(f"cat {folder}/skills/plum/SKILL.md"), "Done.")

    offered = json.dumps(real_agent.requests[0].body)
    assert "plum/SKILL.md" in offered and "damsons" not in offered
    assert real_agent.name == "codex" or "Quince lore" in offered  # Codex may list names alone
    assert "Use damsons." in real_agent.requests[-1].tool_output


def test_a_worker_adds_a_dependency_where_the_network_is_granted(real_agent, take, project, tmp_path):
    with zipfile.ZipFile(tmp_path / "plum-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("plum.py", "print('ripe')")
        wheel.writestr("plum-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: plum\nVersion: 1\n")
        wheel.writestr("plum-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("plum-1.dist-info/RECORD", "")
    project.write({"pyproject.toml": '[project]\nname = "p"\nversion = "1"\nrequires-python = ">=3.11"\n'})
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as index:
        threading.Thread(target=index.serve_forever, args=(0.02,), daemon=True).start()
        add = f"uv add -p {sys.executable} --no-index -f http://127.0.0.1:{index.server_port}/ plum"
        grants = Grants(network=True, ports=[index.server_port])
        take(real_agent, Shell(f"{add} && .venv/bin/python -m plum"), "Done.", grants=grants)
        index.shutdown()

    assert "ripe" in real_agent.requests[-1].tool_output
    assert "plum" in project.read("pyproject.toml")


@pytest.fixture
def retrying(real_agents, monkeypatch):
    """The programs retry as they do for a user, with short pauses."""
    monkeypatch.delenv("CLAUDE_CODE_MAX_RETRIES")
    config = real_agents.codex.home / "config.toml"
    config.write_text(config.read_text().replace("request_max_retries = 0\n", ""))
    monkeypatch.setattr(codex, "PAUSES", (0.1, 0.1))


def test_a_passing_outage_does_not_end_a_turn(real_agent, take, retrying):
    busy = {"codex": Error(429), "claude": Error(529, type="overloaded_error")}[real_agent.name]

    turn = take(real_agent, Shell("true"), busy, "Done.", prompt="Remember plums.")

    assert (turn.answer, turn.commands, turn.usage) == ("Done.", ["true"], USAGE + USAGE)
    assert "Remember plums." in real_agent.requests[-1].text


def test_a_lasting_outage_is_given_up_and_a_pause_can_be_cancelled(real_agents, take, retrying, monkeypatch):
    real_agents.codex.otherwise = Error(429)
    assert take(real_agents.codex).failure.kind == "rate-limit"
    assert len(real_agents.codex.requests) == 3

    monkeypatch.setattr(codex, "PAUSES", (100,))
    said = [""]
    turn = take(real_agents.codex, watch=lambda text, _: said.append(text), stop=lambda: "again" in said[-1])
    assert turn.failure.kind == "cancelled"


@pytest.mark.parametrize("hours", [1, 50])
def test_a_usage_limit_comes_with_its_reset(real_agent, take, monkeypatch, hours):
    reset = int(time.time()) + hours * 3600
    if real_agent.name == "codex":
        real_agent.otherwise = Error(429, type="usage_limit_reached", fields=(("resets_at", reset),))
    else:
        monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "dummy-token-of-a-subscription")
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        limit = {"status": "rejected", "reset": reset, "representative-claim": "five_hour"}
        headers = tuple((f"anthropic-ratelimit-unified-{name}", value) for name, value in limit.items())
        real_agent.otherwise = Error(429, type="rate_limit_error", headers=headers)

    failure = take(real_agent, access="read").failure

    assert failure.kind == "usage-limit"
    assert reset <= failure.resets_at <= reset + 60


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("You've hit your session limit", "usage-limit"),
        ("You've reached your Opus 5.6 limit", "usage-limit"),
        ("You're out of usage credits", "usage-limit"),
        ("You're out of extra usage", "usage-limit"),
        ("Your org is out of usage", "usage-limit"),
        ("Your seat type doesn't include usage", "usage-limit"),
        ("Your usage allocation has been disabled", "usage-limit"),
        ("This model requires usage credits", "usage-limit"),
        ("You hit your spend cap", "usage-limit"),
        ("You hit your rate limit", "rate-limit"),
        ("Selected model is at capacity", "rate-limit"),
        ("We're currently experiencing high demand", "rate-limit"),
        ("usage: agent [-h]", "crash"),
    ],
)
def test_each_wording_of_a_limit_is_known(words, kind):
    assert failures.explain(Agent(name="a", program="command"), words, "failed").kind == kind


def test_a_run_says_which_login_pays_and_what_it_cost(real_agent, project, repo):
    real_agent.script(report())

    done = project.sayso("run", "-m", "Look", "--harness", real_agent.name)

    key = {"codex": "OPENAI_API_KEY", "claude": "ANTHROPIC_API_KEY"}[real_agent.name]
    assert f"{real_agent.name} is billed to the API key from {key}" in done.stderr
    assert ("≈$" in done.stdout) == (real_agent.name == "claude")


def test_a_resumed_turn_costs_only_itself(real_agents, take):
    first = take(real_agents.claude, "One.", access="read")

    second = take(real_agents.claude, "Two.", access="read", previous=first)

    assert first.cost > 0 and second.cost == pytest.approx(first.cost)


def test_a_program_that_is_too_old_is_refused_by_name(real_agent):
    program = Path(shutil.which(real_agent.name))
    program.unlink()
    program.write_text("#!/bin/sh\necho 0.99.0\n")
    program.chmod(0o755)

    with pytest.raises(UsageError, match=rf"{real_agent.name} 0\.99\.0 is too old: sayso needs \d"):
        harnesses.choose(Config(), real_agent.name)
