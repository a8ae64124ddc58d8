"""What the user keeps out of git stays out of every commit that sayso makes."""

import pytest

import sayso
from sayso.flows.land.checkout import Checkout
from sayso.git.core import commits, store
from tests.support.landing import land, work
from tests.support.project import BROKEN, FIXED, report

FIX, CHECK = "sed -i s/-/+/ calc.py", "grep -q 'a + b' calc.py"
SETTINGS = "PASSWORD = changeme\n\n\n\n\nDEBUG = 0\n"
FLAGS = {
    "S": ["--skip-worktree"],
    "h": ["--assume-unchanged"],
    "s": ["--skip-worktree", "--assume-unchanged"],
}


@pytest.fixture(autouse=True)
def start(project):
    project.commit({"calc.py": BROKEN, "settings.py": SETTINGS, ".gitignore": ".env*\nprivate/\n"})


def keep_a_local_password(project, tag):
    project.write({"settings.py": project.read("settings.py").replace("changeme", "dummy-local")})
    for flag in FLAGS[tag]:
        project.git("update-index", flag, "settings.py")


def committed(project, commit="HEAD"):
    return project.git("show", "--format=", "--name-only", commit).split()


@pytest.mark.parametrize("tag", FLAGS)
def test_a_flagged_file_lands_without_the_users_edit_and_keeps_its_flags(project, tag):
    keep_a_local_password(project, tag)
    script = f"{FIX}; sed -i s/0/1/ settings.py"
    assert land(work(project, "Fix", script, CHECK, "calc.py", "settings.py", worktree=False))[0].landed
    assert project.git("show", "HEAD:settings.py") == SETTINGS.replace("0", "1").strip()
    assert project.git("ls-files", "-v", "settings.py") == f"{tag} settings.py"
    assert ("dummy-local" in project.read("settings.py"), project.git("status", "--short")) == (True, "")


@pytest.mark.parametrize("tag", ["S", "h"])
def test_check_does_not_take_a_flagged_edit_for_the_change(project, tag):
    keep_a_local_password(project, tag)
    project.write({"calc.py": FIXED})
    record = sayso.check(checks=[CHECK])
    assert [change.path for change in record.changes] == ["calc.py"]
    assert "settings.py" in record.findings[0].message
    assert land(record)[0].landed and committed(project) == ["calc.py"]
    assert "dummy-local" in project.read("settings.py")


def test_a_flagged_edit_does_not_hide_a_branch_from_check(project):
    project.git("switch", "-qc", "work")
    project.commit({"calc.py": FIXED, "settings.py": SETTINGS.replace("0", "1")})
    keep_a_local_password(project, "S")
    record = sayso.check(checks=[CHECK])
    assert record.verdict == "proven"
    assert b"+DEBUG = 1" in sayso.diff(record.id) and b"dummy-local" not in sayso.diff(record.id)


def test_a_path_outside_a_sparse_checkout_stays_outside(project):
    project.commit({"far/away.txt": "0\n"})
    record = work(project, "Fix", f"{FIX}; echo 1 > far/away.txt", CHECK, "calc.py", "far/away.txt")
    project.git("sparse-checkout", "set", "near")
    assert land(record)[0].landed
    assert (project.git("show", "HEAD:far/away.txt"), project.git("status", "--short")) == ("1", "")
    assert not (project.root / "far").exists()


@pytest.mark.parametrize(
    "exposing",
    [
        "echo A=1 >> .env; echo A=1 >> private/key",
        "sed -i s/KEY/KEYS/ .env private/key",
        "git add .env private/key",
    ],
)
def test_a_file_that_was_ignored_never_lands_and_a_new_one_does(project, exposing):
    project.write({".env": "KEY=mine\n", "private/key": "KEY=mine\n"})
    script = f"{FIX}; : > .gitignore; echo KEY= | tee .env.example > private/README; {exposing}"
    files = [".env.example", ".gitignore", "calc.py", "private/README"]
    project.agent((script, report(*files)))
    record = sayso.run(message="Fix", checks=[CHECK])
    assert [change.path for change in record.changes] == files
    # An item's branch and a batch's `After:` chain are made with this call.
    chained = commits.commit_change(project.repo, record.before, record.after, "HEAD", "Fix")
    store.publish(project.repo, [chained])
    assert committed(project, chained) == files
    assert land(record, accept=["suspect"])[0].landed and committed(project) == files
    assert "mine" in project.read(".env")


@pytest.mark.parametrize("worktree", [True, False])
@pytest.mark.parametrize("how", [["-m", "Mine"], ["--amend", "--no-edit"]])
def test_a_commit_after_a_killed_landing_loses_nothing(project, monkeypatch, worktree, how):
    def die(*_):
        raise KeyboardInterrupt

    record = work(project, "Fix", FIX, CHECK, "calc.py", worktree=worktree)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkout, "follow", die)
        land(record)
    project.write({"notes": "mine\n"})
    project.git("add", "notes")
    project.git("commit", *how)
    [landed] = sayso.land(proven=True)
    assert landed.landed == project.git("rev-parse", "HEAD") == land(record)[0].landed
    assert (project.read("calc.py"), project.git("status", "--short")) == (FIXED, "")
    assert project.git("show", "HEAD:notes") == "mine"
