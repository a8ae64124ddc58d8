"""The loop, with maintainers as they behave."""

import json

import pytest

from sayso.github import comments
from tests.support.github_server import OUTSIDER, Fault
from tests.support.loop import FINDING, FIX, draft
from tests.support.project import FIXED, report


def test_a_maintainers_commit_is_not_laid_to_the_agent(loop, tmp_path):
    loop.project.commit({"README.md": "Calc\n"})
    loop.project.git("push", "-q", "origin", "main")
    loop.agents(FIX, ("echo '# adds' >> calc.py", report("calc.py")))
    branch, theirs = loop.execute("implementation").branch, tmp_path / "theirs"
    loop.project.git("clone", "-q", "-b", branch, loop.remote, theirs)
    (theirs / "README.md").write_text("Calculator\n")
    for command in (["commit", "-qam", "Reword"], ["push", "-q"]):
        loop.project.git(*command, cwd=theirs)
    record = loop.say("Add a comment", on=2)
    assert (record.item.verdict, [change.path for change in record.changes]) == ("proven", ["calc.py"])
    assert (loop.pushed("README.md"), loop.pushed("calc.py")) == ("Calculator\n", f"{FIXED}# adds\n")


def test_each_comment_on_a_line_is_answered_once_in_its_own_thread(loop):
    loop.agents(FIX)
    loop.execute("implementation")
    github = loop.github
    place = {"into": github.lines, "path": "calc.py", "line": 2}
    why = github.say(2, "Why plus?", **place)["id"]
    other = github.say(2, "Hm.", OUTSIDER, **place)["id"]
    github.say(2, "And floats?", in_reply_to_id=other, **place)
    replies = [{"comment": why, "text": "It adds."}]
    loop.agents(report(outcome="unchanged", summary="Floats work.", replies=replies))
    github.faults = [Fault("POST .*/replies", lands=True)]
    for _ in range(3):
        loop.poll()
    (prompt,) = loop.project.prompts()
    assert f"(comment {other})" in prompt and '"replies"' in prompt
    first, second = github.lines[3:]
    assert (first["in_reply_to_id"], second["in_reply_to_id"]) == (why, other)
    assert "It adds." in first["body"] and "Floats work." in second["body"]


def test_the_agents_question_may_be_answered_on_a_line(loop):
    loop.agents(FIX, report(outcome="blocked", summary="Which name?"), report("calc.py"))
    loop.execute("implementation")
    assert loop.say("Rename it", on=2).question.kind == "question"
    record = loop.say("Keep it, then", on=2, into=loop.github.lines, path="calc.py", line=1)
    assert record.question.kind == "feedback" and "Keep it, then" in loop.project.prompts()[2]


def test_a_document_is_shown_with_its_question_its_review_and_any_disagreement(loop):
    doubted = {**FINDING, "claim": "The vendor may object."}
    critique = json.dumps({"verdict": "NEEDS REVISION", "findings": [FINDING, doubted]})
    ruling = {"id": "F1", "ruling": "CONFIRMED", **FINDING}
    rulings = json.dumps({"rulings": [ruling], "missed": [], "plan": "As the review has it\n"})
    first = f"Here is the design.\n{draft('First', question='Floats too?')}"
    loop.agents(first, draft(reply="Floats need no change."), critic=[critique], validator=[rulings])
    loop.execute("design")
    shown = ("Floats too?", "high, confirmed: ", "high, not verified: ", "As the review has it")
    assert all(words in loop.last for words in shown) and "Here is" not in loop.last
    loop.say("/sayso answer Yes, floats")
    told = ("Yes, floats", "As the review has it", "not verified", "Out of scope")
    assert all(words in loop.project.prompts()[1] for words in told)
    assert all(words in loop.last for words in ("Approve the design?", "Floats need no change."))


def test_a_remark_about_a_document_never_becomes_the_document(loop):
    loop.agents("I have written the design above.", '# Design\n\nSend `{"question": "Why?"}`')
    loop.execute("design")
    assert "Approve the design?" in loop.last and "# Design" in loop.last and "written" not in loop.last


def test_a_writers_near_miss_gets_one_reply_and_counts_for_nothing(loop):
    loop.agents(draft("Plan"))
    loop.execute("design")
    before = len(loop.github.ours())
    loop.github.say(1, "/sayso aprove", OUTSIDER)
    near = loop.github.say(1, "/sayso approve\r\n\r\nLooks good")
    loop.github.faults = [Fault("POST .*/comments", 502, lands=True)]
    with pytest.raises(Exception, match="502"):
        loop.poll()
    loop.github.edit(near, "/sayso approve")
    assert (loop.poll().item.pull, len(loop.github.ours())) == (None, before + 1)
    assert all(words in loop.last for words in (near["html_url"], "whole comment", "`/sayso approve`"))
    assert loop.say("/sayso approve").item.pull == 2


@pytest.mark.parametrize(
    ("text", "is_near"),
    [
        ("Thanks!\n\n/sayso approve", True),
        ("LGTM /sayso approve", True),
        ("`/sayso approve`", True),
        ("/saysoo approve", True),
        ("@sayso approve", True),
        ("/Sayso aprove", True),
        ("> `/sayso approve` accepts it\n\nNot yet.", False),
        ("sayso made this, and I approve of the idea", False),
        ("/approve", False),
    ],
)
def test_what_is_taken_for_an_attempt_at_a_command(text, is_near):
    assert comments.is_near_miss(text) is is_near
