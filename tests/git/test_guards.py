import subprocess

import pytest

from sayso.git import audit
from sayso.git.snapshot import snapshots


@pytest.mark.parametrize(
    ("script", "kinds"),
    [
        ("mkdir -p .git/hooks; echo x > .git/hooks/pre-commit", ["hooks"]),
        ("git config core.editor x", ["config"]),
        ("echo a >> .git/info/exclude", ["exclude"]),
        ("git commit -q --amend --allow-empty -m Other", ["history"]),
        ("git stash drop -q", ["history"]),
        ("git config branch.main.remote x", ["branch-config"]),
        ("git update-ref refs/remotes/o/main HEAD", ["remote-refs"]),
        ("git commit -q --allow-empty -m More; git branch sayso/other", []),
        (
            "mkdir -p ~/.config/git; echo '**/.claude/.cc-writes/' >> ~/.config/git/ignore",
            [],
        ),
    ],
)
def test_a_change_to_git_itself_is_named_and_its_reversal_works(project, script, kinds):
    project.commit({"a": "x\n", ".git/info/exclude": "# none\n"})
    project.write({"a": "y\n"})
    project.git("stash", "-q")
    repo = project.repo
    before = snapshots.take(repo)
    subprocess.run(["sh", "-ec", script], check=True)
    found = audit.disturbances(repo, before, snapshots.take(repo, since=before))
    assert [each.kind for each in found] == kinds
    if found and found[0].reversal:
        subprocess.run(["sh", "-ec", found[0].reversal], check=True)
        assert audit.disturbances(repo, before, snapshots.take(repo)) == []
