import pytest

import sayso
from tests.support.project import report

GREET = "echo hello > hello.txt"
CUT = report("hello.txt")[:-9]


@pytest.mark.parametrize(
    "answer", [f"It greets now.\n{report('hello.txt', risks='Case.')}", "It greets now."]
)
def test_a_plain_answer_costs_no_second_turn(greeting, answer):
    greeting.agent((GREET, answer))
    assert (sayso.run("task.md").verdict, len(greeting.calls())) == ("proven", 1)


def test_an_unclear_answer_is_restated_once_visibly_by_the_same_thread(greeting):
    greeting.agent((GREET, "I couldn't do all of it."), report("hello.txt", outcome="blocked"))
    done = greeting.sayso("run", "task.md")
    assert (sayso.show().verdict, len(set(greeting.calls()))) == ("blocked", 1)
    assert "asked to restate" in done.stderr
    assert "I couldn't do all" in greeting.prompts()[1] and '"files_changed": [' in greeting.prompts()[1]


@pytest.mark.parametrize("second", [CUT, ("exit 1", "")])
def test_work_is_judged_though_its_report_is_never_readable(greeting, second):
    greeting.agent((GREET, CUT), second)
    record = sayso.run("task.md")
    assert (record.verdict, record.report.summary, len(greeting.calls())) == ("proven", CUT, 2)


def test_what_is_written_while_restating_is_judged_too(greeting):
    greeting.agent((GREET, CUT), ("echo bye again > hello.txt", report("hello.txt")))
    assert sayso.run("task.md").verdict == "refuted"


@pytest.mark.parametrize(
    ("said", "is_owned"),
    [("I changed LIMIT. test_limit passes.", False), ("LIMIT is 4, and test_limit now expects that.", True)],
)
def test_prose_owns_a_changed_expectation_only_by_saying_so(project, said, is_owned):
    test = "import limits\n\n\ndef test_limit():\n    assert limits.LIMIT == 3\n"
    project.commit({"limits.py": "LIMIT = 3\n", "test_limits.py": test})
    project.agent(("sed -i s/3/4/ limits.py test_limits.py", said))
    record = sayso.run(message="Raise the limit\nVerify: python -m pytest -q")
    assert record.verdict == ("proven" if is_owned else "suspect")


def test_done_in_prose_with_no_change_is_refuted(greeting):
    greeting.agent("All done.")
    record = sayso.run("task.md")
    assert (record.verdict, record.findings[0].code) == ("refuted", "nothing-changed")


@pytest.mark.parametrize(
    ("task", "verdict"),
    [
        ("Verify: grep -q bye hello.txt", "unproven"),
        ("Kind: refactor\nVerify: grep -q bye hello.txt", "unproven"),
        ("Verify: grep -q hello hello.txt", "refuted"),
    ],
)
def test_nothing_needs_changing_is_an_honest_answer_unless_a_check_fails(greeting, task, verdict):
    greeting.agent(report(outcome="unchanged"))
    record = sayso.run(message=task)
    assert (record.verdict, record.report.outcome) == (verdict, "unchanged")
