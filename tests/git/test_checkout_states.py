"""The states that a real checkout may be in."""

import pytest

from sayso.git import audit
from sayso.git.core import diffs, trees
from sayso.git.core.repo import Repo
from sayso.git.scratch import worktrees
from sayso.git.snapshot import private_index, snapshots

STATES = {
    "sparse": "git sparse-checkout set kept",
    "sparse index": "git sparse-checkout set --sparse-index kept",
    "split index": "git update-index --split-index --index-version 4",
    "shallow": 'git clone -q --depth 1 "file://$PWD" ../other',
    "linked worktree": "git worktree add -q ../other",
    "mid-rebase": "git checkout -qb side HEAD~; echo side > a; git commit -qam Side; ! git rebase -q main",
}


@pytest.mark.parametrize("state", STATES)
def test_a_commit_differs_from_the_tree_where_git_says_so_and_an_edit_is_seen(
    project, sh, monkeypatch, state
):
    monkeypatch.setattr(private_index, "SEED_FROM", 0)
    project.commit({"a": "1\n", "kept/b": "x\n", "left/c": "x\n"})
    project.commit({"a": "2\n"})
    sh(STATES[state])
    repo = Repo.discover("../other" if (project.folder / "other").exists() else ".")
    before = snapshots.take(repo)
    dirty = diffs.changes(repo, snapshots.of_commit(repo, "HEAD", beside=before), before)
    assert [change.path for change in dirty] == (["a"] if state == "mid-rebase" else [])
    sh("echo y > kept/b", repo.root)
    after = snapshots.take(repo, since=before)
    assert [change.path for change in diffs.changes(repo, before, after)] == ["kept/b"]
    assert audit.disturbances(repo, before, after, read_only=True) == []


def test_what_is_held_follows_the_ignore_rules_and_the_index_of_the_moment(project, sh):
    repo = project.repo

    def held_after(script):
        sh(script)
        return trees.files(repo, snapshots.take(repo).tree)

    assert held_after("touch a.log b.log") == ["a.log", "b.log"]
    assert held_after("mkdir -p ~/.config/git; echo '*.log' > ~/.config/git/ignore") == []
    assert held_after("git add -f a.log") == ["a.log"]
    assert held_after("rm a.log") == []
    assert held_after("touch a.log") == ["a.log"]
    assert held_after("git rm -qf --cached a.log") == []


def test_snapshots_outlive_git_gc_and_no_plain_push_sends_them(project, sh):
    project.commit({"a": "x\n"})
    project.write({"private": "untracked\n"})
    taken = snapshots.take(project.repo, "refs/sayso/run/before")
    sh("rm private; git gc -q --prune=now; git init -q --bare ../hub; git push -q --all ../hub")
    sh("git push -q --tags ../hub")
    assert trees.read(project.repo, taken.tree, ["private"]) == {"private": b"untracked\n"}
    assert project.git("ls-remote", "--refs", "../hub").split()[1::2] == ["refs/heads/main"]


def test_a_worktree_of_another_run_is_no_disturbance(project):
    project.commit({"a": "x\n"})
    repo = project.repo
    before = snapshots.take(repo)
    snapshots.take(worktrees.create(repo, "other", "HEAD"), "refs/sayso/other/before")
    assert audit.disturbances(repo, before, snapshots.take(repo, since=before), read_only=True) == []


@pytest.mark.parametrize(("script", "kind"), [("git add a", "index"), ("git commit -qam Work", "head")])
def test_staging_and_committing_count_only_in_a_read_only_turn(project, sh, script, kind):
    project.commit({"a": "x\n"})
    project.write({"a": "y\n"})
    repo = project.repo
    before = snapshots.take(repo)
    sh(script)
    after = snapshots.take(repo, since=before)
    assert audit.disturbances(repo, before, after) == []
    [found] = audit.disturbances(repo, before, after, read_only=True)
    assert found.kind == kind
    sh(found.reversal)
    assert audit.disturbances(repo, before, snapshots.take(repo), read_only=True) == []
