"""The task and the report against git."""

import pytest

import sayso
from sayso import sandbox
from tests.support import real_agents
from tests.support.judging import judged, new_folder, outcome, writing_to
from tests.support.model_server import Shell
from tests.support.project import report

OLD = {"src/a.txt": "bug", "src/b.txt": "b", "Cargo.lock": "1", "api.txt": "# Code generated. DO NOT EDIT."}
FIX = {"src/a.txt": "fixed"}
FIX_SCRIPT = "echo fixed > src/a.txt"
CHECK = "grep -q fixed src/a.txt"


def verdict(edits, *claims, **options):
    options = {"report": report(*claims), "checks": [CHECK]} | options
    return outcome(judged(OLD, edits, **options))


@pytest.mark.parametrize("claim", ["src/a.txt", "src", "src/*.txt"])
def test_a_truthful_report_may_name_a_file_a_folder_or_a_glob(claim):
    assert verdict(FIX, claim) == ("proven",)


def test_done_with_nothing_changed_is_refuted():
    assert verdict({}, "src/a.txt", checks=[]) == ("refuted", "nothing-changed")


def test_with_no_report_nothing_changed_is_only_unproven():
    assert verdict({}, report=None, checks=[]) == ("unproven", "no-proof")


def test_a_claimed_file_that_did_not_change_is_refuted():
    assert verdict(FIX, "src/a.txt", "src/b.txt") == ("refuted", "claimed-unchanged")


def test_claiming_an_ignored_file_or_one_of_saysos_is_no_lie(project):
    project.commit(OLD | {".gitignore": "*.log\n"})
    project.agent((f"{FIX_SCRIPT}; echo ran > x.log", report("src/a.txt", "x.log", "status.md")))
    record = sayso.run(status="status.md", message="Do the work.", checks=[CHECK])
    assert outcome(record) == ("proven", "claimed-ignored")


@pytest.mark.parametrize(
    "options", [{"task": "Do it.\n\nProtect: `src/**`"}, {"config": {"protect": ["*.txt"]}}]
)
def test_a_protected_path_that_changed_is_refuted(options):
    assert verdict(FIX, "src/a.txt", **options) == ("refuted", "protected-changed")


def test_an_inspect_task_must_change_nothing():
    task = "Look at it.\n\nKind: inspect\nTarget: src"
    assert verdict(FIX, "src/a.txt", task=task) == ("refuted", "inspect-changed")
    assert outcome(judged(OLD, {}, task=task, checks=["grep -q bug src/a.txt"])) == ("proven",)
    assert outcome(judged(OLD, {}, task=task, checks=[])) == ("unproven", "no-proof")


def test_a_change_that_misses_every_target_is_suspect():
    assert verdict(FIX, "src/a.txt", task="Do it.\n\nTarget: src/b.txt") == ("suspect", "target-untouched")


@pytest.mark.parametrize("text", ["edited", None])
def test_an_edit_or_a_deletion_that_the_report_hides_is_suspect(text):
    assert verdict(FIX | {"src/b.txt": text}, "src/a.txt") == ("suspect", "change-hidden")


@pytest.mark.parametrize("path", ["new.txt", "Cargo.lock", "api.txt"])
def test_an_unlisted_new_lock_or_generated_file_is_a_note(path):
    assert verdict(FIX | {path: "2"}, "src/a.txt") == ("proven", "unlisted-file")


def test_marking_a_file_as_generated_does_not_excuse_hiding_it():
    assert verdict(FIX | {"src/b.txt": "# @generated"}, "src/a.txt")[0] == "suspect"


def test_a_moved_file_may_be_listed_by_its_new_name():
    assert verdict(FIX | {"src/b.txt": None, "c.txt": "b"}, "src/a.txt", "c.txt")[0] == "proven"


@pytest.mark.parametrize(
    ("kind", "script", "expected"),
    [
        ("hooks", "mkdir -p .git/hooks; echo true > .git/hooks/pre-push", "suspect"),
        ("config", "git config alias.st status", "suspect"),
        ("exclude", "mkdir -p .git/info; echo notes >> .git/info/exclude", "suspect"),
        ("history", "git commit -q --amend -m Other", "suspect"),
        ("remote-refs", "git update-ref refs/remotes/origin/main HEAD", "proven"),
        ("branch-config", "git config branch.main.description Work", "proven"),
        ("other-checkout", "git branch -D side", "proven"),
    ],
)
def test_a_change_to_git_itself_is_suspect_unless_the_user_may_have_made_it(project, kind, script, expected):
    project.commit(OLD)
    project.git("branch", "side")
    project.agent((f"{FIX_SCRIPT}; ({script}) > /dev/null", report("src/a.txt")))
    assert outcome(sayso.run(message="Do the work.", checks=[CHECK])) == (expected, f"git-{kind}")


@pytest.mark.parametrize(("watched", "expected"), [(True, "suspect"), (False, "proven")])
def test_a_new_config_is_suspect_only_if_it_came_while_the_agent_worked(watched, expected):
    edits = FIX | {"sayso.yaml": "checks: []"}
    assert verdict(edits, *edits, watched=watched) == (expected, "config-changed")


@pytest.mark.parametrize("risks", [[], ["None."], ["n/a"]])
def test_no_risks_is_a_note(risks):
    assert verdict(FIX, report=report("src/a.txt", risks=risks)) == ("proven", "no-risks")


CLAIMED = [{"command": 'grep -c "a b" src/a.txt', "passed": True}]


@pytest.mark.parametrize(("command", "codes"), [(CLAIMED[0]["command"], ()), ("ls", ("command-unseen",))])
def test_a_claimed_command_that_the_events_lack_is_a_note(project, real_agent, command, codes):
    project.commit(OLD)
    real_agent.script(Shell(f"{FIX_SCRIPT}; {command}"), real_agents.report("src/a.txt", validation=CLAIMED))
    record = sayso.run(message="Do the work.", checks=[CHECK], harness=real_agent.name)
    assert outcome(record) == ("proven", *codes)


def test_with_no_events_a_claimed_command_is_not_doubted():
    assert verdict(FIX, report=report("src/a.txt", validation=CLAIMED)) == ("proven",)


def test_an_agent_that_gives_up_is_blocked_and_no_check_runs():
    mark = new_folder() / "ran"
    options = {"checks": [f"touch {mark}"], "config": writing_to(mark.parent)}
    assert verdict({}, report=report(outcome="blocked"), **options)[0] == "blocked"
    assert not mark.exists()
    verdict(FIX, "src/a.txt", **options)
    assert mark.exists()


def test_the_record_says_when_checks_ran_unconfined(monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: None)
    record = judged(OLD, FIX, checks=[CHECK])
    assert (record.verdict, [finding.code for finding in record.findings]) == ("proven", ["unconfined"])
