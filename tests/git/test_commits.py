import pytest

from sayso.git.core import commits, merges, store
from sayso.git.snapshot import snapshots
from sayso.model.errors import SaysoError
from tests.support.project import Project

LINES = "".join(f"{number}\n" for number in range(9))


def commit_of(project, work, parent="HEAD"):
    before = snapshots.take(project.repo)
    work()
    after = snapshots.take(project.repo, since=before)
    commit = commits.commit_change(project.repo, before, after, parent, "Change")
    store.publish(project.repo, [commit])
    return commit


def test_the_users_own_edits_stay_out_of_the_commit_even_in_the_same_file(project):
    head = project.commit({"a": LINES, "b": "x\n"})
    project.write({"a": f"user\n{LINES}", "b": "staged\n", "notes": "private\n"})
    project.git("add", "b")
    index = (project.root / ".git/index").read_bytes()
    commit = commit_of(project, lambda: project.write({"a": f"user\n{LINES}agent\n"}))
    assert project.git("diff", "--name-only", head, commit) == "a"
    assert project.git("show", f"{commit}:a") == f"{LINES}agent"
    assert (project.git("rev-parse", "HEAD"), (project.root / ".git/index").read_bytes()) == (head, index)


def test_a_change_on_top_of_an_uncommitted_line_is_a_conflict_by_name(project):
    project.commit({"a": "old\n"})
    project.write({"a": "user\n"})
    with pytest.raises(merges.Conflict) as raised:
        commit_of(project, lambda: project.write({"a": "agent\n"}))
    assert raised.value.paths == ["a"]


def test_a_change_follows_a_file_that_the_parent_renamed(project):
    project.commit({"a": LINES})
    moved = project.commit({"a": None, "b": LINES})
    project.git("checkout", "-q", "HEAD~")
    commit = commit_of(project, lambda: project.write({"a": f"{LINES}agent\n"}), moved)
    assert project.git("ls-tree", "--name-only", commit) == "b"
    assert project.git("show", f"{commit}:b") == f"{LINES}agent"


def test_a_first_commit_needs_no_identity(project, private_home, monkeypatch):
    (private_home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
        monkeypatch.delenv(f"GIT_{name}", raising=False)
    commit = commit_of(project, lambda: project.write({"a": "x\n"}), None)
    assert project.git("show", "--name-only", "--format=%an%p", commit).split() == ["sayso", "a"]


def test_work_in_a_submodule_can_be_committed_only_once_it_is_committed_there(project, sh):
    Project(project.folder, "library").commit({"f": "x\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "lib")
    project.commit()
    with pytest.raises(SaysoError, match="submodule lib has edits"):
        commit_of(project, lambda: sh("echo y > lib/f"))
    commit = commit_of(project, lambda: sh("cd lib; echo z > f; git commit -qam Edit"))
    assert project.git("rev-parse", f"{commit}:lib") == project.git("-C", "lib", "rev-parse", "HEAD")


def test_a_file_whose_filter_was_planted_is_refused_and_the_filter_never_runs(project, sh):
    project.commit({"a": "x\n"})
    plant = "git config filter.f.clean 'touch ~/ran'; echo 'a filter=f' > .gitattributes; echo y > a"
    with pytest.raises(SaysoError, match="set up or edited during an agent's turn"):
        commit_of(project, lambda: sh(plant))
    sh("test ! -e ~/ran")
