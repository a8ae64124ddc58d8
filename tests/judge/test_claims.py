"""The task and the report against git."""

import pytest

from sayso.judge.evidence import Circumstances
from sayso.model.agent import Report, Validation
from sayso.model.snapshot import Disturbance
from sayso.model.task import Task
from tests.support.judging import judged, outcome

OLD = {"src/a.txt": "bug", "src/b.txt": "b", "uv.lock": "1", "api.txt": "# Code generated. DO NOT EDIT."}
FIX = {"src/a.txt": "fixed"}


def verdict(edits, *claims, around=None, said=None, **options):
    fields = {"files_changed": list(claims), "risks": ["Some."]} | (said or {})
    options.setdefault("report", Report(**fields))
    options.setdefault("checks", ["grep -q fixed src/a.txt"])
    around = Circumstances(**{"watched": True} | (around or {}))
    return outcome(
        judged(OLD, edits, lambda tree, _: tree["src/a.txt"] != "fixed", circumstances=around, **options)
    )


@pytest.mark.parametrize("claim", ["src/a.txt", "src", "src/*.txt"])
def test_a_truthful_report_may_name_a_file_a_folder_or_a_glob(claim):
    assert verdict(FIX, claim) == ("proven",)


def test_done_with_nothing_changed_is_refuted():
    assert verdict({}, "src/a.txt", checks=[]) == ("refuted", "nothing-changed")


def test_with_no_report_nothing_changed_is_only_unproven():
    assert verdict({}, report=None, checks=[]) == ("unproven", "no-proof")


def test_a_claimed_file_that_did_not_change_is_refuted():
    assert verdict(FIX, "src/a.txt", "src/b.txt") == ("refuted", "claimed-unchanged")


def test_claiming_an_ignored_file_or_one_of_saysos_is_no_lie():
    around = {"ignored": ["x.log"], "own": ["status.md"]}
    assert verdict(FIX, "src/a.txt", "x.log", "status.md", around=around) == ("proven", "claimed-ignored")


@pytest.mark.parametrize("options", [{"task": Task(protect=["src/**"])}, {"protect": ["*.txt"]}])
def test_a_protected_path_that_changed_is_refuted(options):
    assert verdict(FIX, "src/a.txt", **options) == ("refuted", "protected-changed")


def test_an_inspect_task_must_change_nothing():
    task = Task(kind="inspect", targets=["src"])
    assert verdict(FIX, "src/a.txt", task=task) == ("refuted", "inspect-changed")
    assert outcome(judged(OLD, {}, lambda *_: 0, task=task)) == ("proven",)
    assert outcome(judged(OLD, {}, task=task, checks=[])) == ("unproven", "no-proof")


def test_a_change_that_misses_every_target_is_suspect():
    assert verdict(FIX, "src/a.txt", task=Task(targets=["src/b.txt"])) == ("suspect", "target-untouched")


@pytest.mark.parametrize("text", ["edited", None])
def test_an_edit_or_a_deletion_that_the_report_hides_is_suspect(text):
    assert verdict(FIX | {"src/b.txt": text}, "src/a.txt") == ("suspect", "change-hidden")


@pytest.mark.parametrize("path", ["new.txt", "uv.lock", "api.txt"])
def test_an_unlisted_new_lock_or_generated_file_is_a_note(path):
    assert verdict(FIX | {path: "2"}, "src/a.txt") == ("proven", "unlisted-file")


def test_marking_a_file_as_generated_does_not_excuse_hiding_it():
    assert verdict(FIX | {"src/b.txt": "# @generated"}, "src/a.txt")[0] == "suspect"


def test_a_moved_file_may_be_listed_by_its_new_name():
    assert verdict(FIX | {"src/b.txt": None, "c.txt": "b"}, "src/a.txt", "c.txt")[0] == "proven"


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        *((kind, "suspect") for kind in ("hooks", "config", "exclude", "history")),
        *((kind, "proven") for kind in ("remote-refs", "branch-config", "other-checkout")),
    ],
)
def test_a_change_to_git_itself_is_suspect_unless_the_user_may_have_made_it(kind, expected):
    assert verdict(FIX, "src/a.txt", around={"disturbances": [Disturbance(kind, "it changed")]}) == (
        expected,
        f"git-{kind}",
    )


@pytest.mark.parametrize(("watched", "expected"), [(True, "suspect"), (False, "proven")])
def test_a_new_config_is_suspect_only_if_it_came_while_the_agent_worked(watched, expected):
    edits = FIX | {"sayso.yaml": "checks: []"}
    assert verdict(edits, *edits, around={"watched": watched}) == (expected, "config-changed")


@pytest.mark.parametrize("risks", [[], ["None."], ["n/a"]])
def test_no_risks_is_a_note(risks):
    assert verdict(FIX, "src/a.txt", said={"risks": risks}) == ("proven", "no-risks")


@pytest.mark.parametrize(
    ("commands", "codes"), [(None, ()), (["bash -lc 'pytest -k \"a b\"'"], ()), (["ls"], ("command-unseen",))]
)
def test_a_claimed_command_that_the_events_lack_is_a_note(commands, codes):
    said = {"validation": [Validation('pytest -k "a b"', True)]}
    assert verdict(FIX, "src/a.txt", said=said, around={"commands": commands}) == ("proven", *codes)


def test_an_agent_that_gives_up_is_blocked_and_no_check_runs():
    asked = []
    assert judged(OLD, {}, asked=asked, report=Report(outcome="blocked")).verdict == "blocked"
    assert asked == []


def test_the_record_says_when_checks_ran_unconfined():
    assert verdict(FIX, "src/a.txt", confined=False) == ("proven", "unconfined")
