"""A run that no longer fits the branch still has a way home."""

from pathlib import Path

import pytest

import sayso
from tests.support.landing import CHANGELOG, adds, land, ten_tasks, work
from tests.support.model_server import Shell
from tests.support.project import report
from tests.support.real_agents import report as real_report

BOTH = ("echo 'one two' > line", report("line", summary="Merged the two."))


@pytest.fixture(autouse=True)
def start(project):
    project.commit({"line": "zero\n", "CHANGELOG.md": CHANGELOG})


@pytest.fixture
def second(project):
    """A proven run that conflicts with one that has landed."""
    first, second = (
        work(project, f"Say {w}", f"echo {w} > line", f"grep -q {w} line", "line") for w in ("one", "two")
    )
    assert land(first)[0].landed
    return second


def in_worktree(project, run, *arguments):
    return project.git(*arguments, cwd=run.worktree)


def test_ten_tasks_on_one_changelog_land_with_one_command_and_one_turn_each(project):
    names = ten_tasks(project)
    done = project.sayso("land", "--proven", "--resolve")
    assert done.returncode == 0, done.stdout
    assert sorted(project.read("CHANGELOG.md").split("\n")[4:14]) == [f"- Add {name}." for name in names]
    assert project.read("CHANGELOG.md").endswith(".\n\n## 1.0\n\n- First.\n")
    assert len(project.git("log", "--format=%h", "--grep=Sayso-Verdict: proven").split()) == 10
    assert (len(project.calls()), project.git("status", "--short")) == (10, "")
    assert {each.mark for each in sayso.ls()} == {"landed"}


def test_a_conflict_goes_to_the_runs_own_thread_and_the_result_is_judged(project, second):
    thread = project.calls()[-1]
    assert "--resolve" in land(second)[0].error
    assert (sayso.show(second.id).mark, "conflicting" in project.sayso("ls").stdout) == ("conflicting", True)
    project.agent(("cp line ../seen; " + BOTH[0], BOTH[1]))
    head = project.git("rev-parse", "HEAD")
    (resolved,) = land(second, resolve=True)
    assert (resolved.verdict, resolved.before.head, resolved.parent) == ("proven", head, second.id)
    assert project.calls() == [thread] and "These files conflict" in project.prompts()[0]
    assert Path(second.worktree).with_name("seen").read_text().startswith("<<<<<<< branch\none\n|||||||")
    assert (project.read("line"), project.git("log", "-1", "--format=%s")) == ("one two\n", "Say two")
    assert "Merged the two" not in project.git("log", "-1")
    assert sayso.show(second.id).superseded == resolved.id
    assert land(second)[0].landed == resolved.landed and sayso.land(proven=True) == []


def test_the_real_agents_resolve_in_the_same_conversation(project, real_agent):
    real_agent.script(Shell("echo two > line"), real_report("line"))
    run = sayso.run(message="Say two\nVerify: grep -q two line", worktree=True, harness=real_agent.name)
    project.commit({"line": "one\n"})
    real_agent.script(Shell("echo 'one two' > line"), real_report("line"))
    assert land(run, resolve=True)[0].error is None
    said = real_agent.requests[-1].text
    assert "echo two" in said and "These files conflict" in said and project.read("line") == "one two\n"


def test_a_resolution_that_drops_the_other_side_does_not_land(project, second):
    project.agent(("echo two > line", report("line")))
    (resolved,) = land(second, resolve=True)
    assert "grep -q one line" in resolved.error and project.read("line") == "one\n"


@pytest.mark.parametrize("failure", [("true", report("line")), ("exit 1", "")])
def test_markers_never_land_and_a_failed_try_can_be_repeated(project, second, failure):
    project.agent(failure, BOTH)
    assert "could not bring it up to date" in land(second, resolve=True)[0].error
    assert "conflicts in line" in land(second)[0].error
    assert (project.read("line"), sayso.show(second.id).mark) == ("one\n", "conflicting")
    assert sayso.land(["say two"], resolve=True)[0].landed and project.read("line") == "one two\n"


@pytest.mark.parametrize("continued", [False, True])
def test_a_merge_by_hand_is_judged_and_lands_with_no_turn(project, second, continued):
    in_worktree(project, second, "commit", "-qam", "Mine")
    in_worktree(project, second, "merge", "-qs", "ours", "--no-commit", "main")
    Path(second.worktree, "line").write_text("one two\n")
    project.agent(report("line"))
    if continued:
        in_worktree(project, second, "commit", "-qam", "Merge")
        second = sayso.run(message="Look again.", continue_run=second.id)
    (landed,) = land(second)
    assert (landed.error, landed.verdict, project.read("line")) == (None, "proven", "one two\n")
    assert len(project.calls()) == continued
    project.agent(("echo more > more", report("more")))
    assert sayso.run(message="More.", continue_run=landed.id).verdict == "proven"


def test_successors_follow(project):
    project.commit({"tasks/a.md": "Verify: grep -q two line", "tasks/b.md": "After: a\nVerify: test -f b"})
    project.agent(("echo two > line", report("line")), ("touch b", report("b")), BOTH)
    sayso.batch(["tasks"])
    project.commit({"line": "one\n"})
    assert [each.error for each in sayso.land(proven=True, resolve=True)] == [None, None]
    assert (project.read("line"), project.git("ls-files", "b"), len(project.calls())) == ("one two\n", "b", 3)


def test_a_check_that_fails_only_when_merged_is_handed_over_unless_it_is_hidden(project):
    first = adds(project, "a", hidden_checks=["test ! -f b || test -f glue"])
    second = adds(project, "b")
    project.agent(("touch glue", report("glue")))
    assert [each.error for each in land(first, second, resolve=True)] == [None, None]
    assert "a check that you cannot see" in project.prompts()[0] and "glue" not in project.prompts()[0]


def test_a_run_whose_worktree_is_gone_is_resolved_in_a_new_one(project, second):
    sayso.gc()
    assert not Path(second.worktree).exists()
    project.agent(BOTH)
    assert land(second, resolve=True)[0].landed and "Say two" in project.prompts()[0]
