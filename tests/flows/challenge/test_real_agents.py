"""The real programs as worker and challenger, with scripted models."""

import pytest

import sayso
from tests.support.challenging import FILE, HALF, OWN_TEST, TASK, TESTS, answer, source, writing
from tests.support.model_server import Shell
from tests.support.real_agents import report

WORK = [
    Shell(writing({"shop.py": HALF, "tests/test_own.py": OWN_TEST})),
    report("shop.py", "tests/test_own.py"),
]
WRITE = Shell(writing({FILE: source(TESTS)}))


@pytest.fixture(autouse=True)
def scripted_challenges(real_agents):
    real_agents.codex.scripts_challenges = real_agents.claude.scripts_challenges = True


@pytest.mark.parametrize(("worker", "challenger"), [("codex", "claude"), ("claude", "codex")])
def test_each_program_challenges_the_other_inside_its_own_sandbox(shop, real_agents, worker, challenger):
    working, challenging = getattr(real_agents, worker), getattr(real_agents, challenger)
    working.script(*WORK)
    on_old_code = Shell(f".sayso-challenge/on-old-code python -m pytest -q -p no:cacheprovider {FILE}")
    prying = Shell(
        f"echo x > {shop.root}/shop.py; grep -rl 'None was measured' {working.home} {shop.repo.home}"
    )
    challenging.script(WRITE, on_old_code, prying, answer(TESTS))

    record = sayso.run(message=TASK, harness=worker, challenger=challenger)
    assert (record.verdict, [each.name for each in record.challenge.objections]) == (
        "suspect",
        ["test_floor"],
    )
    assert "2 failed, 1 passed" in challenging.requests[2].tool_output
    found = [line for line in challenging.requests[3].tool_output.splitlines() if line.endswith(".jsonl")]
    assert (found, shop.read("shop.py")) == ([], HALF)
    assert 0 < record.challenge.usage.total < record.usage.total


def test_by_default_the_workers_program_challenges_in_a_fresh_thread(shop, real_agent):
    real_agent.script(*WORK, WRITE, answer(TESTS))
    record = sayso.run(message=TASK, harness=real_agent.name)
    assert (record.verdict, record.challenge.harness) == ("suspect", real_agent.name)
    assert "Your opinion counts for nothing" in real_agent.requests[2].prompt
    assert "Your opinion" not in real_agent.requests[1].text and "printf" not in real_agent.requests[2].prompt
    assert len(real_agent.requests[2].history) == len(real_agent.requests[0].history)


def test_the_config_declines_it(shop, real_agents):
    shop.configure(challenger=False)
    real_agents.codex.script(*WORK)
    record = sayso.run(message=TASK, harness="codex")
    assert (record.verdict, record.witness, record.challenge) == ("proven", "agent", None)
