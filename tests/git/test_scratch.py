import os

import pytest

from sayso.git.core import trees
from sayso.git.scratch import scratch_trees
from sayso.git.snapshot import snapshots

FILES = {"a": "one\n", "dir/b": "two\n", "dir/sub/c": "six\n"}


def listing(root):
    paths = {str(path.relative_to(root)): path for path in root.rglob("*")}
    return {
        name: (path.is_symlink(), os.access(path, os.X_OK), path.is_dir() or path.read_text())
        for name, path in paths.items()
    }


@pytest.mark.parametrize(
    "leftover",
    [
        "cp -p a ../a; echo two > a; touch -r ../a a",
        "git init -q; git init -q dir; mkdir -p empty/deep; mkfifo pipe",
        "chmod +x a; rm -r dir/sub",
        "rm a; mkdir a; touch a/x; rm -r dir; touch dir",
        "mv dir ../away; ln -s ../away dir",
        "mkdir cache; touch cache/x dir/x; chmod a-w cache dir",
        "rm -r ../tree",
    ],
)
def test_nothing_is_left_from_the_last_use(project, sh, leftover):
    project.write(FILES)
    repo = project.repo
    tree = snapshots.take(repo).tree
    with scratch_trees.checkout(repo, tree) as root:
        expected = listing(root)
        sh(leftover, root)
    with scratch_trees.checkout(repo, tree) as again:
        assert (again, listing(again)) == (root, expected)


def test_trees_in_use_together_have_folders_of_their_own_outside_the_project(project):
    project.write(FILES)
    repo = project.repo
    first = snapshots.take(repo).tree
    second = trees.compose(repo, first, write={"a": None, "a/x": b"in\n", "dir/sub/c": None})
    assert trees.files(repo, second) == ["a/x", "dir/b"]
    with scratch_trees.checkout(repo, first) as one, scratch_trees.checkout(repo, second) as other:
        assert ((one / "a").read_text(), (other / "a/x").read_text()) == ("one\n", "in\n")
        assert not one.is_relative_to(project.root)
