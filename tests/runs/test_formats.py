"""What an earlier release recorded opens in this one. If this fails, mend the code, never the recording."""

import json
from pathlib import Path

import msgspec
import pytest

import sayso
from sayso.cli.main import main
from sayso.flows.shared.drive import FLOWS
from sayso.runs import journal
from sayso.views import brief, documents, github
from tests.support import delegating, planning
from tests.support.project import BROKEN, FIXED
from tests.support.recordings import FIXTURES, restore

ENDINGS = {
    "item": ("completed", "proven"),
    "task": ("completed", "proven"),
    "check": ("completed", "proven"),
    "undo": ("completed", None),
    "review": ("waiting", None),
    "delegate": ("waiting", None),
}


@pytest.fixture(params=["format-1", "format-2"])
def runs(project, request):
    restore(FIXTURES / request.param, project)
    return {record.kind: record for record in sayso.ls()}


def holds(now, then):
    """Whether every recorded field is still there with its value. New fields may stand beside them."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_every_kind_is_listed_in_order_with_its_ending(runs, capsys):
    assert [(kind, (run.state, run.verdict)) for kind, run in reversed(runs.items())] == [*ENDINGS.items()]
    assert runs.keys() == FLOWS.keys()
    assert {record.kind for record in sayso.inbox()} == {"review", "delegate"}
    assert main(["ls"]) == main(["inbox"]) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ["Which sign?", *(run.id for run in runs.values())])


def test_the_record_and_the_journal_keep_every_field(runs):
    for record in runs.values():
        folder = Path(record.dir)
        recorded = json.loads((folder / "run.json").read_bytes())
        for read in (record, journal.fold(folder, journal.read(folder))):
            assert holds(json.loads(msgspec.json.encode(read)), recorded), record.kind


def test_every_view_renders(runs, capsys):
    for record in runs.values():
        for flags in ([], ["--json"], ["--html"]):
            assert main(["show", record.id, *flags]) == 0
            assert (record.verdict or record.state) in capsys.readouterr().out
        assert f"- State: {record.state}" in documents.status(record)
        assert f"- {record.state.title()}: " in documents.handoff(record)
        assert brief.brief(record)["id"] == record.id
    assert "test\\_add" in github.summary(runs["task"])
    assert b"+    return a + b" in sayso.diff(runs["task"].id)
    assert b"1 passed" in b"".join(chunk for _, chunk in sayso.logs(runs["task"].id))


def test_a_waiting_review_is_settled_without_another_turn(runs, project):
    planning.reviewers(project)
    assert sayso.reply(runs["review"].id, choose="accept").verdict == "needs-revision"
    assert project.read("plan.md") == planning.REVISED
    assert project.calls("critic") == project.calls("validator") == []


def test_a_waiting_delegate_goes_on_in_its_thread(runs, project):
    project.agent(delegating.done())
    recorded = Path(runs["delegate"].dir, journal.FILE_NAME).read_text()
    record = sayso.reply(runs["delegate"].id, "Plus.")
    assert (record.verdict, project.read("calc.py")) == ("proven", FIXED)
    [(_, thread)], [prompt] = project.calls(), project.prompts()
    assert thread in recorded
    assert "Plus." in prompt


def test_an_old_undo_can_be_undone(runs, project):
    assert project.read("calc.py") == BROKEN
    sayso.undo(runs["undo"].id)
    assert project.read("calc.py") == FIXED


def test_an_old_run_is_verified_and_landed_once_its_refs_are_gone(runs, project):
    assert project.git("for-each-ref", "refs/sayso") == ""
    project.git("gc", "-q", "--prune=now")
    assert main(["verify", runs["task"].id]) == 0
    sayso.cancel(runs["delegate"].id)
    sayso.undo(runs["undo"].id)
    sayso.land([runs["task"].id])
    assert project.git("show", "HEAD:calc.py") == FIXED.strip()
