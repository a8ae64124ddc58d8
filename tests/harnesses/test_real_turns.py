"""Each fact about the real programs that the harnesses lean on."""

import json
import os
import shutil
import sys
import uuid

import pytest

from sayso import harnesses
from sayso.git.core.repo import Repo
from sayso.harnesses.transcript import ANSWER_LIMIT
from sayso.model.agent import Turn, Usage
from sayso.model.config import Config
from sayso.model.errors import UsageError
from sayso.parsing.report import WorkerAnswer
from tests.support.model_server import USAGE, Error, Hang, Shell, Tool
from tests.support.real_agents import report

MODELS = {"codex": "gpt-5.6-luna", "claude": "claude-sonnet-4-6"}

MCP_SERVER = """
import json, sys
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "n", "version": "1"}
    },
    "tools/list": {"tools": [{"name": "ping", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "pong"}]},
}
for call in map(json.loads, sys.stdin):
    if "id" in call:
        result = RESULTS.get(call["method"])
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], **reply}), flush=True)
"""


def test_a_worker_edits_the_tree_and_answers_in_the_schema(real_agent, take, repo):
    seen = []
    fix = "sed -i s/-/+/ calc.py"

    turn = take(
        real_agent, Shell(fix), report("calc.py"), schema=WorkerAnswer, watch=lambda *x: seen.append(x)
    )

    assert turn.failure is None
    assert json.loads(turn.answer) == report("calc.py")
    assert "a + b" in (repo.root / "calc.py").read_text()
    assert (turn.commands, turn.highlight, turn.usage) == ([fix], f"$ {fix}", USAGE + USAGE)
    assert f"$ {fix}" in [text for text, _ in seen]
    assert seen[-1][1] == turn.usage
    assert real_agent.requests[0].schema["required"] == list(WorkerAnswer.__struct_fields__)
    assert turn.thread in (take.folder / "events.jsonl").read_text()
    assert sorted(os.listdir(repo.root)) == [".git", "calc.py"]


def test_a_resumed_turn_keeps_every_choice_and_counts_only_itself(real_agent, take, repo):
    choice = {"model": MODELS[real_agent.name], "effort": "high"}
    reading = {"access": "read", "role": "critic", "schema": WorkerAnswer, "choice": choice}
    first = take(real_agent, Shell("git log --format=%s"), report(), prompt="Remember plums.", **reading)
    assert "Add calc" in real_agent.requests[-1].tool_output

    second = take(real_agent, Shell("touch written"), report(), previous=first, **reading)

    last = real_agent.requests[-1]
    assert (second.failure, second.thread) == (None, first.thread)
    assert (last.model, last.effort) == (choice["model"], "high")
    assert last.schema
    assert "Remember plums." in last.text
    assert not (repo.root / "written").exists()
    assert second.usage == USAGE + USAGE
    assert second.thread_usage == first.usage + second.usage


def test_a_writers_conversation_can_go_on_read_only(real_agent, take, repo):
    first = take(real_agent, "Ready.")
    write = Tool("Write", {"file_path": str(repo.root / "written"), "content": "x"})

    second = take(real_agent, write, Shell("touch written"), "Done.", previous=first, access="read")

    assert second.answer == "Done."
    assert not (repo.root / "written").exists()


def test_a_conversation_resumed_in_another_tree_works_there(real_agent, take, repo, tmp_path):
    repo.git("worktree", "add", "-b", "side", str(tmp_path / "side"))
    first = take(real_agent, "Ready.", access="read")

    take(real_agent, Shell("touch written"), "Done.", previous=first, repo=Repo.discover(tmp_path / "side"))

    assert [(root / "written").exists() for root in (tmp_path / "side", repo.root)] == [True, False]


def test_usage_is_counted_once_across_a_failure_and_a_second_continuation(real_agent, take):
    failed = take(real_agent, Shell("true"), Error(429))
    resumed = take(real_agent, "Done.", previous=failed)
    again = take(real_agent, "Done.", previous=failed)

    assert (failed.usage, resumed.usage, again.usage) == (USAGE, USAGE, USAGE)


@pytest.mark.parametrize("thread", ["--last", str(uuid.UUID(int=7, version=4))])
def test_an_unknown_conversation_is_never_replaced_by_a_new_one(real_agent, take, thread):
    turn = take(real_agent, "Fresh.", previous=Turn(thread=thread))

    assert turn.failure.kind == "crash"
    assert thread in turn.failure.cause
    assert not real_agent.requests


def test_a_prompt_arrives_as_written_and_the_projects_instructions_with_it(real_agent, take, repo):
    for name in ("AGENTS.md", "CLAUDE.md"):
        (repo.root / name).write_text("Prefer quinces.")
    prompt = "/clear @calc.py 直す " + "x" * 200_000

    take(real_agent, "Done.", prompt=prompt)

    assert real_agent.requests[0].prompt == prompt
    assert "return a - b" not in real_agent.requests[0].text
    assert "Prefer quinces." in real_agent.requests[0].text


@pytest.mark.parametrize(
    ("name", "error", "kind", "remedy"),
    [
        ("codex", Error(401), "auth", "Log in"),
        ("codex", Error(429, type="usage_limit_reached"), "usage-limit", "Wait"),
        ("codex", Error(429, type="insufficient_quota"), "usage-limit", "Wait"),
        ("codex", Error(400, type="context_length_exceeded"), "context", "--effort"),
        ("codex", Error(400, "no such model"), "crash", "no such model"),
        ("claude", Error(401), "auth", "Log in"),
        ("claude", Error(400, "Your credit balance is too low"), "usage-limit", "Wait"),
        ("claude", Error(400, "prompt is too long: 9 tokens > 8 maximum"), "context", "--effort"),
        ("claude", Error(500, "out of order"), "crash", "out of order"),
    ],
)
def test_a_failure_is_named_with_its_remedy_and_is_never_an_answer(
    real_agents, take, name, error, kind, remedy
):
    agent = getattr(real_agents, name)
    agent.otherwise = error

    turn = take(agent)

    assert (turn.failure.kind, turn.answer) == (kind, "")
    assert remedy in turn.failure.cause
    assert "approval" not in turn.stderr


def test_a_model_that_cannot_be_reached_is_not_retried_for_ever(real_agent, take):
    real_agent.shutdown()
    real_agent.server_close()

    assert take(real_agent).failure.kind == "crash"


def test_a_cancel_in_the_middle_of_a_command_leaves_nothing_of_the_sandbox(real_agent, take, repo):
    turn = take(real_agent, Shell("touch begun; sleep 100"), stop=(repo.root / "begun").exists)

    assert turn.failure.kind == "cancelled"
    assert sorted(os.listdir(repo.root)) == [".git", "begun", "calc.py"]


def test_tokens_reach_the_live_line_before_the_turn_ends(real_agent, take):
    seen = [Usage()]

    turn = take(
        real_agent,
        Shell("true"),
        Hang(),
        watch=lambda _, usage: seen.append(usage),
        stop=lambda: seen[-1].input,
    )

    assert (turn.failure.kind, turn.usage.input) == ("cancelled", USAGE.input)


def test_an_answer_over_the_limit_is_refused(real_agents, take):
    turn = take(real_agents.codex, "word " * (ANSWER_LIMIT // 5 + 1))

    assert "over the limit of 4 MiB" in turn.failure.cause


def test_no_sub_agents_are_offered_and_the_web_only_on_request(real_agent, take):
    take(real_agent, "Done.", choice={"model": MODELS[real_agent.name].replace("5.6-luna", "6-sol")})
    take(real_agent, "Done.", access="read")
    take(real_agent, "Done.", access="read", role="validator", web=True)

    worker, critic, validator = ({name.lower() for name in each.tools} for each in real_agent.requests)
    web = {"websearch", "web_search"}
    assert not (worker | critic) & {"agent", "task", "workflow", "spawn_agent", *web}
    assert "askuserquestion" not in worker
    assert validator & web


def test_codex_finds_no_sub_agents_among_its_deferred_tools(real_agents, take):
    turn = take(real_agents.codex, Tool("tool_search", {"query": "spawn agent"}), "Done.")

    assert turn.answer == "Done."
    assert "spawn_agent" not in real_agents.codex.requests[-1].tools


def test_the_mcp_role_may_call_the_users_tools(real_agent, take):
    real_agent.add_mcp_server("notes", [sys.executable, "-S", "-c", f"exec({MCP_SERVER!r})"])

    turn = take(real_agent, Tool("mcp__notes__ping", {}), "Done.", role="mcp", access="read")

    assert turn.failure is None
    assert "pong" in real_agent.requests[-1].tool_output


def test_an_mcp_call_that_codex_refused_fails_whatever_the_model_says(real_agents, take):
    real_agents.codex.add_mcp_server("notes", [sys.executable, "-S", "-c", MCP_SERVER], approval="prompt")

    turn = take(real_agents.codex, Tool("mcp__notes__ping", {}), {"ok": True}, role="mcp", access="read")

    assert "Approve the tool" in turn.failure.cause


def test_an_effort_that_the_model_lacks_is_refused_with_the_list(real_agent):
    with pytest.raises(UsageError, match=r"no effort 'ultra'\. Choose one of low, medium, high, xhigh"):
        harnesses.choose(Config(), real_agent.name, effort="ultra")


def test_codex_efforts_follow_the_model_and_an_unlisted_models_pass(real_agents):
    assert harnesses.choose(Config(), "codex", "gpt-6-sol", "Ultra").effort == "ultra"
    assert harnesses.choose(Config(), "codex", "homegrown", "heroic").effort == "heroic"
    assert "gpt-6-sol" in harnesses.models(harnesses.choose(Config(), "codex"))


def test_a_codex_profile_is_applied_and_a_missing_one_refused(real_agents, take):
    (real_agents.codex.home / "deep.config.toml").write_text('model = "gpt-6-sol"\n')

    take(real_agents.codex, "Done.", choice={"profile": "deep", "effort": "ultra"})

    assert real_agents.codex.requests[0].model == "gpt-6-sol"
    with pytest.raises(UsageError, match=r"no profile 'depe'.*choose one of deep"):
        harnesses.choose(Config(), "codex", profile="depe")


def test_a_read_only_claude_still_reaches_the_model_through_the_users_settings(
    real_agents, take, monkeypatch
):
    settings = {"apiKeyHelper": "echo dummy", "env": {"ANTHROPIC_BASE_URL": real_agents.claude.url}}
    (real_agents.claude.home / "settings.json").write_text(json.dumps(settings))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", real_agents.codex.url)

    assert take(real_agents.claude, "Reached.", access="read").answer == "Reached."


def test_claude_resumes_when_sayso_was_itself_started_by_claude(real_agents, take, monkeypatch):
    parent = {
        "CLAUDECODE": "1",
        "CLAUDE_CODE_CHILD_SESSION": "1",
        "CLAUDE_CODE_SESSION_ID": str(uuid.uuid4()),
    }
    for name, value in parent.items():
        monkeypatch.setenv(name, value)

    first = take(real_agents.claude, "One.", access="read")

    assert take(real_agents.claude, "Two.", access="read", previous=first).answer == "Two."


def test_doctor_names_versions_logins_and_sandboxes(real_agents, monkeypatch):
    found = {each.subject: each for each in harnesses.diagnose(Config())}

    assert list(found) == [f"{name}{part}" for name in MODELS for part in ("", " login", " sandbox")]
    assert all(each.ok for each in found.values())
    assert "sayso was tried with" in found["codex"].detail

    monkeypatch.delenv("ANTHROPIC_API_KEY")
    (real_agents.codex.home / "config.toml").unlink()
    remedies = [each.remedy for each in harnesses.diagnose(Config()) if not each.ok]
    assert remedies == ["Run `codex login`", "Run `claude auth login`"]


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_a_sandbox_that_cannot_start_is_found_before_the_model_is_paid(real_agent, take):
    refusing = f"{os.path.dirname(shutil.which(real_agent.name))}/bwrap"
    with open(refusing, "w") as file:
        file.write(f'#!/bin/sh\ncase "$1" in --help|--version) exec {shutil.which("bwrap")} "$1";; esac\n')
        file.write("echo 'bwrap: No permissions to create new namespace' >&2\nexit 1\n")
    os.chmod(refusing, 0o755)

    turn = take(real_agent, "Done.")

    assert "cannot start" in turn.failure.cause
    assert "No permissions" in turn.failure.cause
    assert not real_agent.requests
