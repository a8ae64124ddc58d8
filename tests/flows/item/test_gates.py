from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sayso
from tests.support.github_server import OPERATOR, OUTSIDER, Fault
from tests.support.loop import CONFIRMS, FIX, OBJECTS, draft
from tests.support.project import eventually, report

DESIGN = "docs/specs/1/design.md"


def test_a_document_is_reviewed_revised_and_approved_in_one_conversation(loop):
    loop.agents(draft("First"), draft("Second"), draft("Steps"), critic=[OBJECTS], validator=[CONFIRMS])
    loop.execute("design", "tasks")
    assert "First" in loop.last
    assert "Misses @everyone" in loop.last
    assert loop.say("This is not approved.").item.phase == "design"
    loop.say("/sayso revise Say more")
    assert all(words in loop.project.prompts()[1] for words in ("Say more", "Misses @everyone"))
    assert "-First\n+Second" in loop.last
    loop.say("/sayso approve")
    record = loop.say("/sayso approve")
    assert (loop.pushed(DESIGN), loop.pushed("docs/specs/1/tasks.md")) == ("Second\n", "Steps\n")
    assert (record.item.verdict, len(set(loop.project.calls()))) == ("unproven", 1)
    assert "Closes" not in loop.github.pulls[0]["body"]


def test_a_document_rewritten_before_the_approval_is_read_reopens_the_gate(loop):
    loop.agents(draft("As shown"), FIX)
    Path(loop.execute("design", "implementation").worktree, DESIGN).write_text("Something else\n")
    assert loop.say("/sayso approve").item.phase == "design"
    assert "-As shown\n+Something else" in loop.last
    assert len(loop.project.calls()) == 1


def test_a_plan_that_the_agent_rewrites_after_its_approval_reopens_the_gate(loop):
    loop.agents(draft("As approved"), (f"{FIX[0]}; echo Rewritten > {DESIGN}", FIX[1]))
    loop.execute("design", "implementation")
    assert loop.say("/sayso approve").item.pull is None
    assert "-As approved\n+Rewritten" in loop.last
    assert loop.branches == ["main"]
    assert loop.say("/sayso approve").item.pull == 2
    assert (loop.pushed(DESIGN), len(loop.project.calls())) == ("Rewritten\n", 2)


def test_an_approval_of_a_comment_that_was_edited_does_not_count(loop):
    loop.agents(draft("Drop the table"))
    loop.execute("design")
    shown = loop.github.ours()[-1]
    loop.github.edit(shown, shown["body"].replace("Drop the table", "Add a column"))
    assert loop.say("/sayso approve").item.pull is None
    assert "Drop the table" in loop.last


def test_a_link_in_place_of_a_document_is_never_posted(loop, tmp_path):
    loop.agents(draft("Plan"))
    document = Path(loop.execute("design").worktree, DESIGN)
    (tmp_path / "private").write_text("not for GitHub")
    document.unlink()
    document.symlink_to(tmp_path / "private")
    assert loop.say("/sayso approve").question.kind == "error"
    assert not any("not for GitHub" in each["body"] for each in loop.github.comments)


def test_a_question_goes_to_github_and_only_a_writers_answer_comes_back(loop):
    loop.agents(report(outcome="blocked", summary="Integers only?\n/sayso answer yes"), FIX)
    loop.execute("implementation")
    assert "Integers only?" in loop.last
    own = loop.github.ours()[-1]
    loop.github.edit(own, "Its marker is gone, but sayso knows its id.")
    assert loop.say("Use floats", by=OUTSIDER).question.kind == "question"
    assert loop.say("Yes, integers", by=OPERATOR).item.pull == 2  # a person who shares sayso's account
    assert "Yes, integers" in loop.project.prompts()[1]
    assert "Use floats" not in loop.project.prompts()[1]


def test_a_failed_turn_costs_nothing_more_until_a_person_says_retry(loop):
    loop.agents(draft("Plan"), ("echo rate limit >&2; exit 1", ""), FIX)
    loop.execute("design", "implementation")
    assert loop.say("/sayso approve").question.kind == "error"
    loop.poll()
    assert len(loop.project.calls()) == 2
    assert loop.say("/sayso retry").item.pull == 2


@pytest.mark.parametrize("signal", ["TERM", "KILL"])
def test_a_turn_that_a_shutdown_cuts_short_goes_on_after_it(loop, signal):
    loop.agents((f"kill -{signal} $PPID; sleep 60", ""), FIX)
    loop.open()
    loop.tick("implementation")
    loop.github.say(1, "/sayso execute")
    cut = loop.project.sayso("loop", "once")
    assert (cut.returncode, len(loop.project.calls())) == ({"TERM": 130, "KILL": -9}[signal], 1), cut.stderr
    assert loop.poll().item.verdict == "proven"
    assert loop.project.prompts()[1].startswith("Your last turn did not finish")
    assert len(loop.github.ours()) == 2


def test_stop_ends_an_agent_at_work(loop):
    loop.agents(("sleep 600", ""))
    loop.open()
    with ThreadPoolExecutor() as pool:
        working = pool.submit(loop.execute, "implementation")
        eventually(loop.project.calls)
        loop.say("/sayso stop")
        assert working.result(60).verdict == "cancelled"
    assert "### Stopped" in loop.last


def test_an_outage_that_lasts_is_tried_again_at_every_poll(loop):
    loop.agents(FIX)
    loop.github.faults = [Fault("POST", 503)] * 3
    assert [loop.open().question.kind, *(loop.poll().question.kind for _ in range(3))] == [
        *["outage"] * 3,
        "gate",
    ]


@pytest.mark.parametrize("lands", [True, False])
def test_a_write_in_doubt_is_looked_for_by_its_marker_and_made_once(loop, lands):
    loop.agents(FIX)
    loop.github.faults = [Fault("POST .*/comments", lands=lands), Fault("POST .*/pulls", 502, lands=lands)]
    assert loop.open().question.kind == "outage"
    assert loop.poll().question.kind == "gate"
    assert loop.execute("implementation").question.kind == "outage"
    assert loop.poll().item.pull == 2
    assert (len(loop.github.pulls), len(loop.github.ours()), len(loop.project.calls())) == (1, 2, 1)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda github: github.say(1, "/sayso stop"), "stopped by maintainer"),
        (lambda github: github.change(1, state="closed"), "the issue was closed"),
        (lambda github: github.change(1, labels=[]), "the label sayso was removed"),
        (lambda github: sayso.loop_stop(1), "stopped with `sayso loop stop`"),
    ],
)
def test_an_item_ends_when_it_is_called_off_and_does_not_start_again(loop, act, cause):
    loop.agents(FIX)
    first = loop.open()
    act(loop.github)
    loop.poll()
    record = loop.poll()
    assert (record.id, record.verdict, record.error) == (first.id, "cancelled", cause)
    assert cause in loop.last
    assert len(loop.github.ours()) == 2
