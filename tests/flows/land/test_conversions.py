"""Landing where a commit is not simply the files: submodules, Git LFS and other filters."""

from pathlib import Path

import pytest

import sayso
from tests.support.landing import land, work
from tests.support.project import Project
from tests.support.tools import need

COMMIT_IN_LIB = "echo two > lib/f; git -C lib commit -qam Two"


@pytest.fixture
def with_lib(project):
    Project(project.folder, "lib").commit({"f": "one\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "lib")
    project.commit()
    return project


def test_a_commit_made_in_a_worktrees_submodule_lands_and_outlives_the_worktree(with_lib):
    run = work(with_lib, "Two", COMMIT_IN_LIB, "grep -q two lib/f", "lib/f")
    assert "commits that exist nowhere else" in sayso.gc().kept[0].reason
    with_lib.write({"lib/f": "mine\n"})
    assert "overwrite your uncommitted or ignored lib/f" in land(run)[0].error
    with_lib.write({"lib/f": "one\n"})

    assert land(run)[0].landed

    with_lib.git("-C", "lib", "commit", "--allow-empty", "-m", "Aside", cwd=run.worktree)
    with_lib.git("-C", "lib", "switch", "-c", "aside", cwd=run.worktree)
    with_lib.git("-C", "lib", "switch", "--detach", "HEAD~", cwd=run.worktree)
    assert sayso.gc().removed == []
    with_lib.git("-C", "lib", "branch", "-D", "aside", cwd=run.worktree)
    sayso.gc()
    assert not Path(run.worktree).exists()
    with_lib.git("-C", "lib", "gc", "--prune=now")
    with_lib.git("submodule", "update", "--no-fetch")
    assert (with_lib.read("lib/f"), with_lib.git("status", "--short")) == ("two\n", "")


def test_an_edit_in_a_submodule_lands_only_once_it_is_committed_there(with_lib):
    edit = work(with_lib, "Two", "echo two > lib/f", "grep -q two lib/f", "lib/f")
    assert "lib has edits that are not committed there" in land(edit)[0].error
    committed = work(with_lib, "Two", COMMIT_IN_LIB, "grep -q two lib/f", "lib/f", worktree=False)
    assert land(committed)[0].landed
    assert with_lib.git("rev-parse", "HEAD:lib") == with_lib.git("-C", "lib", "rev-parse", "HEAD")


def test_a_new_submodule_is_honest_work_and_lands_from_the_tree_that_has_it(with_lib):
    add = f"git -c protocol.file.allow=always submodule -q add {with_lib.folder}/lib other"
    arguments = (with_lib, "Add", add, "test -f other/f", ".gitmodules", "other/f")
    assert "needs the submodule other" in land(work(*arguments))[0].error
    assert land(work(*arguments, worktree=False))[0].landed
    assert with_lib.git("status", "--short") == ""


def test_a_file_that_the_run_puts_in_lfs_lands_as_a_pointer_and_arrives_whole(project):
    need("git-lfs")
    project.git("lfs", "install", "--skip-repo")
    project.commit({"a": "a\n"})
    script = "echo '*.bin filter=lfs -text' > .gitattributes; echo new > b.bin"
    assert land(work(project, "Track", script, "grep -q new b.bin", ".gitattributes", "b.bin"))[0].landed
    assert project.git("show", "HEAD:b.bin").startswith("version https://git-lfs")
    assert (project.read("b.bin"), project.git("status", "--short")) == ("new\n", "")


def test_a_filter_of_the_project_is_applied_and_what_it_strips_is_kept(project):
    project.git("config", "filter.strip.clean", "sh strip.sh")
    files = {".gitattributes": "*.nb filter=strip\n", "strip.sh": "grep -v output", "a.nb": "1\nmy output\n"}
    project.commit(files)
    run = work(project, "Two", "printf '2\\nits output\\n' >> a.nb", "grep -q 2 a.nb", "a.nb")
    assert land(run)[0].landed
    assert (project.git("show", "HEAD:a.nb"), project.git("status", "--short")) == ("1\n2", "")
    kept = f"refs/sayso/{run.id}/before-landing:a.nb"
    assert project.git("--git-dir=.git/sayso/store", "show", kept) == "1\nmy output"
