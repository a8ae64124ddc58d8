"""A command acts in the repository and the working tree where it is typed."""

import shutil
import subprocess
from pathlib import Path

import pytest

import sayso
from sayso.model.errors import SaysoError
from tests.support import delegating
from tests.support.landing import adds
from tests.support.project import BROKEN, FIXED, eventually, report
from tests.support.recordings import FIXTURES, restore


def copy(source, target):
    subprocess.run(["cp", "-a", source, target], check=True)


def files_in(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def elsewhere(project, monkeypatch):
    """Move or copy the repository, and go on there."""

    def go(how):
        target = project.folder / f"{project.root.name}-2"
        how(project.root, target)
        project.root = target
        monkeypatch.chdir(target)

    return go


@pytest.mark.parametrize("how", [copy, shutil.move])
def test_runs_undo_go_on_and_land_in_the_new_place_alone(project, elsewhere, how):
    project.commit({"README": "x\n"})
    isolated, in_place = adds(project, "a"), adds(project, "b", worktree=False)
    originals = (project.root, Path(isolated.worktree))
    before = files_in(*originals)
    elsewhere(how)

    sayso.undo(in_place.id)
    project.agent(("echo more >> a", report("a")))
    later = sayso.run(message="Add more to a", continue_run=isolated.id)
    assert (later.verdict, later.findings) == ("proven", isolated.findings)
    assert sayso.land([later.id])[0].landed

    assert (project.read("a"), (project.root / "b").exists()) == ("a\nmore\n", False)
    assert files_in(*originals) == (before if how is copy else {})


def test_a_delegate_of_format_1_is_answered_in_a_copy(project, elsewhere):
    restore(FIXTURES / "format-1", project)
    original = project.root
    elsewhere(copy)
    project.agent(delegating.done())
    assert sayso.reply("last", "Plus.").verdict == "proven"
    assert (project.read("calc.py"), (original / "calc.py").read_text()) == (FIXED, BROKEN)


def test_a_copy_leaves_the_originals_live_run_alone(project, elsewhere):
    project.commit({"README": "x\n"})
    hold = project.folder / "hold"
    project.agent((f"touch {hold}; while [ -e {hold} ]; do sleep 0.05; done; touch a", report("a")))
    original = project.root
    with project.spawn("run", "-m", "Add a\nVerify: test -f a") as child:
        eventually(hold.exists)
        elsewhere(copy)
        assert "copied" in sayso.show().error
        hold.unlink()
        child.communicate(timeout=120)
    assert sayso.show(cwd=original).verdict == "proven"


def test_last_is_this_working_trees_and_a_copy_keeps_out_of_the_originals(project, elsewhere):
    project.commit({"README": "x\n"})
    linked = project.folder / "linked"
    project.git("worktree", "add", "-q", linked)
    ours = adds(project, "a")
    with pytest.raises(SaysoError, match="no run in this working tree"):
        sayso.show(cwd=linked)
    theirs = adds(project, "b", worktree=False, cwd=linked)
    lasts = [sayso.show(cwd=folder).id for folder in (project.root, ours.worktree, linked)]
    assert lasts == [ours.id, ours.id, theirs.id]

    elsewhere(copy)
    with pytest.raises(SaysoError, match="belongs to another repository"):
        sayso.undo(theirs.id)
    assert (linked / "b").exists()
