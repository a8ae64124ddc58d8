"""Any other program as a harness, and what all turns share."""

import json
import stat

import psutil
import pytest

from sayso.model.agent import Agent


def test_the_prompt_goes_in_on_stdin_and_the_answer_comes_from_stdout(take, script, repo):
    prompt = "直す " * 100_000
    agent = script("print(os.getcwd(), os.environ['SAYSO_ROLE'], len(sys.stdin.buffer.read()))")

    turn = take(agent, prompt=prompt, role="critic")

    assert turn.answer == f"{repo.root} critic {len(prompt.encode())}\n"
    assert (turn.failure, turn.commands) == (None, None)


def test_a_conversation_keeps_its_thread_and_nothing_else(take, script):
    agent = script("print(os.environ['SAYSO_THREAD'], sys.stdin.read())")

    first = take(agent, prompt="one")
    second = take(agent, prompt="two", previous=first)

    assert (first.answer, second.answer) == (f"{first.thread} one\n", f"{first.thread} two\n")
    assert take(agent).thread != first.thread


def test_the_model_and_effort_are_passed_as_variables(take, script):
    agent = script("print(os.environ['SAYSO_MODEL'], os.environ['SAYSO_EFFORT'])", model="big", effort="high")

    assert take(agent).answer == "big high\n"


@pytest.mark.parametrize(
    ("source", "kind", "cause"),
    [
        ("print('  ')", "empty", "empty answer"),
        ("print('Done'); sys.exit('it broke')", "crash", "exited with code 1: it broke"),
        ("sys.exit('HTTP 429')", "rate-limit", "Try again"),
        ("sys.exit('File \"a.py\", line 429')", "crash", "line 429"),
        ("os.kill(os.getpid(), 9)", "crash", "killed by signal 9"),
        ("while True: os.write(1, b'x' * 65536)", "crash", "over the limit of 4 MiB"),
    ],
)
def test_a_failure_has_a_kind_and_a_cause_and_no_answer(take, script, source, kind, cause):
    turn = take(script(source))

    assert (turn.failure.kind, turn.answer) == (kind, "")
    assert cause in turn.failure.cause


def test_an_answer_may_speak_of_rate_limits(take, script):
    assert take(script("print('Handled the 429 rate limit.')")).failure is None


def test_a_program_that_cannot_start_is_a_failure_of_the_turn(take):
    turn = take(Agent(name="mine", program="command", command=["./missing"]))

    assert "cannot start ./missing" in turn.failure.cause


def test_a_stop_ends_the_worker_behind_a_wrapper(take, repo):
    wrapper = Agent(
        name="mine", program="command", command=["sh", "-c", "sleep 100 & echo $! >p; mv p pid; wait"]
    )

    turn = take(wrapper, stop=(repo.root / "pid").exists)

    pid = int((repo.root / "pid").read_text())
    assert turn.failure.kind == "cancelled"
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_the_github_token_reaches_no_agent_under_any_name(take, script, monkeypatch):
    names = ["GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_PERSONAL_ACCESS_TOKEN", "GITHUB_PAT"]
    for name in [*names, "HOMEBREW_GITHUB_API_TOKEN", "GITHUB_PATH", "OPENAI_API_KEY"]:
        monkeypatch.setenv(name, f"value-of-{name}.")
    monkeypatch.setenv("REMOTE", "https://x:value-of-GH_TOKEN.@example.invalid")

    turn = take(script("print(*sorted(name for name, value in os.environ.items() if 'value-of' in value))"))

    assert turn.answer == "GITHUB_PATH OPENAI_API_KEY\n"


def test_a_turns_files_are_private_and_masked(take, script, monkeypatch):
    monkeypatch.setenv("MY_SECRET", "plum-pudding")

    turn = take(
        script("text = sys.stdin.read(); print(text); print(text, file=sys.stderr)"),
        prompt="Use plum-pudding",
    )

    files = {path.name: path for path in take.folder.iterdir()}
    assert {stat.S_IMODE(path.stat().st_mode) for path in files.values()} == {0o600}
    assert json.loads(files.pop("usage.json").read_text()) == {"input": 0, "cached": 0, "output": 0}
    assert files.pop("thread").read_text() == turn.thread
    assert sorted(files) == ["answer.md", "events.jsonl", "prompt.md", "stderr.log"]
    assert {path.read_text().strip() for path in files.values()} == {"Use [masked MY_SECRET]"}
