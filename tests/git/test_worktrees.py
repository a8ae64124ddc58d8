import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sayso
from sayso.git.scratch import worktrees
from sayso.model.errors import RunError
from tests.support.project import Project, report
from tests.support.tools import need


def test_worktrees_made_at_once_do_not_collide_or_track_an_upstream(project):
    project.commit({"a": "x\n"})
    project.git("config", "branch.autoSetupMerge", "always")
    repo = project.repo
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(lambda number: worktrees.create(repo, f"run{number}", "main"), range(8)))
    assert [(each.root / "a").read_text() for each in made] == ["x\n"] * 8
    assert "sayso/" not in project.read(".git/config")


def test_a_half_made_branch_is_cleaned_and_a_failure_leaves_none(project):
    project.commit({"a": "x\n"})
    project.git("branch", "sayso/half")
    assert (worktrees.create(project.repo, "half", "HEAD").root / "a").exists()
    with pytest.raises(RunError, match="not a commit"):
        worktrees.create(project.repo, "bad", "nothing")
    assert project.git("branch", "--list", "sayso/bad") == ""


def test_submodules_are_there_and_edits_inside_one_count(project):
    Project(project.folder, "library").commit({"f": "x\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "lib")
    project.commit()
    project.agent(("echo y >> lib/f", report("lib/f")))
    record = sayso.run(message="Verify: grep x lib/f && grep y lib/f", worktree=True)
    assert (record.verdict, [change.path for change in record.changes]) == ("proven", ["lib/f"])
    assert project.read("lib/f") == "x\n"


def test_lfs_files_are_real_or_the_run_is_refused_before_launch(project, monkeypatch):
    need("git-lfs")
    project.git("lfs", "install", "--local")
    project.git("lfs", "track", "*.bin")
    project.commit({"data.bin": "payload\n"})
    project.agent(("cp data.bin copy", report("copy")))
    assert sayso.run(message="Verify: grep payload copy", worktree=True).verdict == "proven"
    (programs := project.folder / "bin").mkdir()
    for name in ("git", "sh"):
        (programs / name).symlink_to(need(name))
    monkeypatch.setenv("PATH", str(programs))
    with pytest.raises(sayso.UsageError, match="install Git LFS"):
        sayso.run(message="Work", worktree=True)


def test_work_done_in_the_main_checkout_is_reported_and_not_credited(project):
    project.commit({"a": "x\n"})
    os.symlink(project.root, project.folder / "link")
    project.agent((f"cd {project.root}; echo y > a; git commit -qam Stray; echo z > b", report("a")))
    record = sayso.run(message="Verify: grep y a", worktree=True, cwd=project.folder / "link")
    assert (record.verdict, record.changes) == ("refuted", [])
    assert Path(record.worktree) != project.root and project.read("a") == "y\n"
    notes = " ".join(each.message for each in record.findings if each.level == "note")
    assert "main" in notes and str(project.root) in notes
