"""What the user never committed stays out of the repository, and in the store for as long as it is pinned."""

import random
import subprocess
import time

import pytest

from sayso.git.core import links, reclaim, store, trees
from sayso.git.snapshot import snapshots, state, upgrade

REWRITE = """git checkout -q --orphan fresh; git rm -qrf .; git commit -qm Fresh --allow-empty
git branch -qD main; git reflog expire --expire=now --all; git gc -q --prune=now"""


def every_object(project):
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.check_output(command, cwd=project.root)


def contents(project, tree):
    return trees.read(project.repo, tree, trees.files(project.repo, tree))


def test_untracked_and_decrypted_text_is_among_no_objects_or_refs(project, sh):
    sh("for way in clean smudge; do git config filter.crypt.$way 'tr a-zA-Z n-za-mN-ZA-M'; done")
    project.commit({".gitattributes": "vault filter=crypt\n", "vault": "PRIVATE one\n"})
    project.write({"notes": "PRIVATE two\n"})
    taken = snapshots.take(project.repo, "refs/sayso/run/before")
    snapshots.of_commit(project.repo, "HEAD", "refs/sayso/run/base")
    assert contents(project, taken.tree)["vault"] == b"PRIVATE one\n"
    assert b"PRIVATE" not in every_object(project)
    assert project.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert project.git("--git-dir=.git/sayso/store", "show", "refs/sayso/run/before:notes") == "PRIVATE two"


def test_staged_only_content_outlasts_a_reset_and_a_rewritten_history(project, sh):
    project.commit({"a": "committed\n"})
    sh("echo staged > a; git add a; echo edited > a")
    taken = snapshots.take(project.repo, "refs/sayso/run/before")
    sh(f"git reset -q --hard; {REWRITE}")
    snapshots.take(project.repo)
    reclaim.reclaim(project.repo, time.time() + 1)
    blob = state.load(project.repo, taken).staged["a"].split()[1]
    assert project.repo.text("cat-file", "blob", blob) == "staged"


@pytest.mark.parametrize("seed", range(3))
def test_every_pinned_snapshot_outlasts_any_series_of_clean_ups(project, sh, seed):
    chance, repo, files, kept = random.Random(seed), project.repo, {}, {}
    project.commit()
    steps = [
        project.commit,
        lambda: sh("git add -A"),
        lambda: sh("git gc -q --prune=now"),
        lambda: reclaim.reclaim(repo, time.time() + 1),
    ]
    for number in range(8):
        files[chance.choice("abcd")] = chance.randbytes(50)
        project.write(files)
        chance.choice(steps)()
        kept[snapshots.take(repo, f"refs/sayso/run/{number}").tree] = dict(files)
        chance.choice(steps)()
    sh(REWRITE)
    reclaim.reclaim(repo, time.time() + 1)
    assert {tree: contents(project, tree) for tree in kept} == kept


def test_the_store_lets_go_of_replaced_packs_and_of_what_is_no_longer_pinned(project, sh, monkeypatch):
    monkeypatch.setattr(reclaim, "SLACK", 0)
    repo, chance = project.repo, random.Random(0)

    def own_bytes():
        paths = [repo.store / "objects" / name for name in links.object_files(repo.store / "objects")]
        paths += [links.folder(repo) / name for name in links.orphans(repo)]
        return sum(path.stat().st_size for path in paths)

    project.commit({"big": chance.randbytes(200_000)})
    for number in range(3):
        project.commit({"small": str(number)})
        sh("git gc -q --prune=now")
        snapshots.take(repo, f"refs/sayso/run/{number}")
    snapshots.take(repo)
    assert own_bytes() < 50_000

    project.write({"notes": chance.randbytes(200_000)})
    snapshots.take(repo, "refs/sayso/other/before")
    project.write({"notes": None})
    snapshots.take(repo)
    store.unpin(repo, "refs/sayso/other")
    assert reclaim.reclaim(repo, time.time() + 1) > 150_000


@pytest.mark.parametrize("packing", ["", "git gc -q"])
@pytest.mark.parametrize("fatal", ["_delete_refs", "_evict", "_delete_pack", None])
def test_an_upgrade_that_is_cut_short_loses_nothing_and_is_finished_later(
    project, sh, monkeypatch, packing, fatal
):
    project.commit({"a": "committed\n"})
    sh(f"""echo PRIVATE > notes; git add notes; git update-ref refs/sayso/run/before $(git write-tree)
        git reset -q; rm notes; echo stashed > a; git stash -q; {packing}""")
    tree = project.git("rev-parse", "refs/sayso/run/before")

    def die(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        if fatal and (packing or fatal != "_delete_pack"):
            patch.setattr(upgrade, fatal, die)
            with pytest.raises(KeyboardInterrupt):
                snapshots.take(project.repo)
    snapshots.take(project.repo)

    assert b"PRIVATE" not in every_object(project)
    assert project.git("for-each-ref", "refs/sayso") == ""
    sh("git fsck --no-dangling; git stash pop -q; git gc -q --prune=now")
    assert store.pinned(project.repo, "refs/sayso/run/before") == tree
    assert contents(project, tree) == {"a": b"committed\n", "notes": b"PRIVATE\n"}
