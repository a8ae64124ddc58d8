"""The real Codex, with scripted answers."""

from pathlib import Path

import pytest

import sayso
from tests.support.delegating import CHECK, FIX, TASK, asks, call, done
from tests.support.delegating import codex as codex
from tests.support.model_server import Error, Shell, Tool
from tests.support.project import BROKEN, FIXED
from tests.support.webhook import webhook as webhook


def test_done_is_applied_judged_and_can_be_undone(project, codex, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "s3cret-value")
    project.commit(message="Use s3cret-value")
    project.write({"draft.txt": "mine"})
    miscounted = FIX.replace("-1,2 +1,2", "-40,7 +40,9")
    codex.script(
        Shell("cat calc.py; echo x > calc.py"), Shell("ls"), done(miscounted, verification="touch unasked")
    )
    progress = []

    record = sayso.delegate(TASK, hidden_checks=["test -f calc.py"], watcher=progress.append)

    assert (record.verdict, [change.path for change in record.changes]) == ("proven", ["calc.py"])
    assert [(check.before, check.after) for check in record.checks] == [(1, 0), (0, 0)]
    assert project.read("calc.py") == FIXED
    assert "touch unasked" in record.findings[-1].message
    assert not (project.root / "unasked").exists()
    told = [line.text for line in progress if line.lasting]
    assert [line[:7] for line in told if not line.startswith("codex ")] == ["turn-1:"]  # after who pays
    prompt = codex.requests[0].prompt
    assert all(fact in prompt for fact in ("Branch: main", "?? draft.txt", "Start the calculator", CHECK))
    assert not any(hidden in prompt for hidden in ("s3cret-value", "test -f calc.py"))
    sayso.undo(record.id)
    assert (project.read("calc.py"), project.read("draft.txt")) == (BROKEN, "mine")


def test_a_diff_that_fails_the_check_is_refuted(codex):
    codex.script(done(FIX.replace("a + b", "a * b")))
    assert sayso.delegate(TASK).verdict == "refuted"


def test_propose_only_hands_over_a_diff_that_git_can_apply(project, codex):
    codex.script(done(FIX.replace("@@ -1,2 +1,2 @@", "@@")))
    record = sayso.delegate(TASK, propose=True)
    assert (record.verdict, record.changes, project.read("calc.py")) == ("unproven", [], BROKEN)
    (project.folder / "p.diff").write_bytes(sayso.diff(record.id))
    project.git("apply", project.folder / "p.diff")
    assert project.read("calc.py") == FIXED


def test_delegates_side_by_side_each_keep_their_worktree_and_thread(project, codex):
    codex.script(asks("First?"), asks("Second?"), done())
    first = sayso.delegate(f"{TASK}Call it apple, in {project.root}/calc.py", worktree=True)
    second = sayso.delegate(f"{TASK}Call it pear", worktree=True)
    assert [each.question.text for each in sayso.inbox()] in (["First?", "Second?"], ["Second?", "First?"])

    assert sayso.reply(first.id, "Plus").verdict == "proven"

    assert f"apple, in {first.worktree}/calc.py" in codex.requests[-1].text
    assert "pear" not in codex.requests[-1].text
    trees = (first.worktree, second.worktree, project.root)
    assert [Path(tree, "calc.py").read_text() for tree in trees] == [FIXED, BROKEN, BROKEN]


def test_what_the_user_does_while_it_waits_is_not_the_agents_and_survives_undo(project, codex, webhook):
    project.configure(notify=[webhook.url])
    codex.script(
        f"## TASK\nFixing add.\n{asks('Which sign?' + chr(10) + '- Plus' + chr(10) + '- Minus', diff=FIX)}",
        done(),
    )
    waiting = sayso.delegate(TASK)
    assert (waiting.state, waiting.exit_code, project.read("calc.py")) == ("waiting", 5, BROKEN)
    assert (waiting.question.context, waiting.question.options) == ("Fixing add.", ["Plus", "Minus"])
    assert b"+    return a + b" in sayso.diff(waiting.id)
    project.commit({"later.txt": "mine"})
    project.write({"calc.py": f"# mine\n{BROKEN}"})
    project.git("config", "pull.rebase", "true")

    record = sayso.reply(waiting.id, choose="Plus")

    assert (record.verdict, [change.path for change in record.changes]) == ("proven", ["calc.py"])
    assert "The lead chose: Plus" in codex.requests[1].prompt
    assert "Fixing add." in codex.requests[1].text
    assert [sent["title"] for sent in webhook.received] == ["sayso asks: Fix add", "sayso proven: Fix add"]
    assert "1 file changed (calc.py), verification passed" in webhook.received[1]["message"]
    sayso.undo(record.id)
    assert (project.read("calc.py"), project.read("later.txt")) == (f"# mine\n{BROKEN}", "mine")


def test_abort_answers_any_question_and_a_failed_notification_fails_nothing(project, codex, webhook):
    project.configure(notify=[f"{webhook.url}/broken"])
    codex.script(asks(diff=FIX))
    record = sayso.reply(sayso.delegate(TASK).id, choose="abort")
    assert (record.verdict, record.changes, project.read("calc.py")) == ("cancelled", [], BROKEN)
    assert (len(codex.requests), len(webhook.received)) == (1, 2)


def test_each_unusable_answer_applies_nothing_and_waits_to_be_reprompted(project, codex):
    unusable = {
        done().replace("STATUS: DONE", "STATUS: DONE\n" + "padding " * 40): "does not end with",
        done().replace("STATUS: DONE", "STATUS: FINISHED"): "does not end with",
        "": "is empty",
        "All good.\nSTATUS: DONE": "no diff",
        done(f"{FIX}\n--- a/absent\n+++ b/absent\n@@\n-a\n+b"): "absent does not exist",
    }
    codex.script(*unusable, done())
    record = sayso.delegate(TASK)
    for text, fault in unusable.items():
        question = record.question
        assert (question.kind, question.options) == ("malformed", ["reprompt", "abort"])
        assert fault in question.text
        assert question.context == text.strip()[-200:]
        assert project.read("calc.py") == BROKEN
        record = sayso.reply(record.id, choose="reprompt")
        assert fault in codex.requests[-1].prompt
    assert record.verdict == "proven"
    assert "STATUS: FINISHED" in codex.requests[-1].text


def test_an_agent_error_waits_for_the_lead_and_retry_repeats_the_message(project, codex):
    codex.script(asks(), Error(429, "slow down"), done())
    failed = sayso.reply(sayso.delegate(TASK).id, "Use plus")
    assert (failed.question.kind, failed.question.options) == ("error", ["retry", "abort"])
    assert "429" in failed.question.text
    assert len(codex.requests) == 2
    project.configure(protect=["unrelated"])  # the user mends their set-up meanwhile
    assert sayso.reply(failed.id, choose="retry").verdict == "proven"
    assert "Use plus" in codex.requests[2].prompt


def test_the_fifth_follow_up_is_capped_and_retry_buys_one_more(project, codex):
    codex.otherwise = asks("Again?", diff=FIX)
    record = sayso.delegate(TASK)
    for _ in range(4):
        assert record.question.kind == "question"
        record = sayso.reply(record.id, "Yes")
    assert (record.question.kind, record.question.options) == ("cap", ["abort", "retry", "handover"])
    record = sayso.reply(record.id, "In short: use plus", choose="retry")
    assert "In short: use plus" in codex.requests[5].prompt
    assert record.question.kind == "cap"
    record = sayso.reply(record.id, choose="handover")
    assert (record.verdict, len(codex.requests), project.read("calc.py")) == ("unproven", 6, BROKEN)
    assert b"+    return a + b" in sayso.diff(record.id)


def test_a_declared_check_runs_unasked_and_any_other_command_needs_the_lead(project, codex):
    other = "echo $((6 * 7)); touch litter"
    codex.script(
        asks("", diff=FIX, verification=CHECK),
        asks("I need this.", verification=other),
        asks("", calls=[call("run_bash", command=other)]),
        done(),
    )
    record = sayso.delegate(TASK)
    assert "with your diff applied, and exited with 0" in codex.requests[1].prompt
    assert (record.question.kind, record.question.options) == ("command", ["run", "skip"])
    assert other in record.question.text
    record = sayso.reply(record.id, choose="skip")
    assert "did not allow" in codex.requests[2].prompt
    assert "\n42\n" not in codex.requests[2].prompt
    record = sayso.reply(record.id, choose="run")
    assert "\n42\n" in codex.requests[3].prompt
    assert (record.verdict, (project.root / "litter").exists()) == ("proven", False)


@pytest.mark.parametrize("notes", ["", "I want to see it pass first."])
def test_a_follow_up_that_only_wants_the_checks_run_asks_nobody(project, notes):
    project.commit({"calc.py": BROKEN})
    wanted = asks(notes, diff=FIX, verification=f"{CHECK}\ntest -f calc.py")
    project.agent(f"## TASK\nFixing add.\n\n{wanted}", done())
    assert sayso.delegate(TASK, checks=["test -f calc.py"]).verdict == "proven"
    assert project.prompts()[1].count("with your diff applied, and exited with 0") == 2


def test_a_write_during_the_read_only_turn_voids_the_answer(project, codex):
    codex.script(lambda _: project.write({"stray": "x"}) or done())
    assert (sayso.delegate(TASK).verdict, project.read("calc.py")) == ("tree-changed", BROKEN)


def test_claudes_own_question_tool_gets_no_empty_answer_and_the_thread_waits_for_a_real_one(
    codex, real_agents
):
    claude = real_agents.claude
    claude.script(Tool("AskUserQuestion", {"questions": []}), asks("Which sign?"), done())
    waiting = sayso.delegate(TASK, harness="claude")
    assert "AskUserQuestion" not in claude.requests[0].tools
    assert (waiting.state, waiting.question.text, len(claude.requests)) == ("waiting", "Which sign?", 2)
    with pytest.raises(sayso.UsageError, match="empty"):
        sayso.reply(waiting.id, " ")
    assert sayso.reply(waiting.id, "Use plus").verdict == "proven"
    assert all(said in claude.requests[2].text for said in ("Which sign?", "Use plus"))


def test_a_command_harness_keeps_its_thread_and_is_told_the_whole_conversation(project):
    project.commit({"calc.py": BROKEN, "task.md": f"\ufeff{TASK}".replace("\n", "\r\n")})
    project.agent(asks("Which sign?"), done())
    assert sayso.reply(sayso.delegate("task.md").id, "Use plus").verdict == "proven"
    ((role, _),) = set(project.calls())
    assert role == "delegate"
    assert all(said in project.prompts()[1] for said in (CHECK, "Which sign?", "Use plus"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "tsak.md"}, "cannot read the task"),
        ({"task": " "}, "empty"),
        ({}, "give a task"),
        ({"task": TASK, "propose": True, "allow_writes": True}, "--propose"),
    ],
)
def test_a_bad_request_launches_nothing(project, options, cause):
    project.agent(done())
    with pytest.raises(sayso.SaysoError, match=cause):
        sayso.delegate(**options)
    assert project.calls() == []


def test_an_inspection_needs_no_diff_and_hands_back_its_notes(project, codex):
    codex.script(done("", notes="add() subtracts."))
    record = sayso.delegate("What does add do?\nKind: inspect\nVerify: `test -f calc.py`")
    assert (record.verdict, record.changes) == ("proven", [])
    assert "add() subtracts." in Path(record.dir, "handoff.md").read_text()
