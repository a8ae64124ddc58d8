"""Repositories in states other than a clean checkout of a branch."""

import subprocess

import pytest

import sayso

DIVERGE = (
    "git checkout -qb other; echo theirs > sub/note.txt; git commit -qam theirs; "
    "git checkout -q main; echo ours > sub/note.txt; git commit -qam ours"
)
# A script that prepares the repository, and the folder that sayso is then called from.
STATES = {
    "no commit": ("git update-ref -d HEAD", "repo"),
    "mid-merge": (f"{DIVERGE}; ! git merge other", "repo/sub"),
    "mid-rebase": (f"{DIVERGE}; ! git rebase other", "repo"),
    "shallow and sparse": ('git clone --depth 1 --sparse "file://$PWD" "../ré po"', "ré po"),
    "linked and detached": ("git worktree add --detach ../linked", "linked/sub"),
}


@pytest.mark.parametrize("state", STATES)
def test_a_run_is_judged_and_undone_with_gits_state_kept(fixing, state):
    script, folder = STATES[state]
    subprocess.run(script, shell=True, check=True, capture_output=True)
    cwd = fixing.folder / folder
    before = fixing.git("status", cwd=cwd), fixing.git("diff", cwd=cwd)

    record = sayso.run(message="Fix add", checks=["grep -q 'a + b' calc.py"], cwd=cwd)
    sayso.undo(record.id, cwd=cwd)

    assert record.verdict == "proven"
    assert [change.path for change in record.changes] == ["calc.py", "new.txt", "old.txt"]
    assert (fixing.git("status", cwd=cwd), fixing.git("diff", cwd=cwd)) == before
