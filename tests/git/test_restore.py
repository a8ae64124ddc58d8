import os
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.git.core import diffs, disk
from sayso.git.snapshot import restore, snapshots
from sayso.model.errors import SaysoError
from tests.support.project import Project


def put_back(repo, before):
    changes = diffs.changes(repo, before, snapshots.take(repo, since=before))
    return restore.restore(repo, before, [change.path for change in changes])


def everything(root):
    """Each link's target, each file's bytes and permissions, and each folder."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (root / folder / name for name in folders + files):
            if path.is_symlink():
                found[path] = os.readlink(path)
            else:
                found[path] = path.is_dir() or (path.read_bytes(), stat.S_IMODE(path.stat().st_mode))
    return found


NAMES = st.sampled_from(["a", "-n", ":(top)", "*", "line\nbreak", 'q"\\\t', "é", os.fsdecode(b"\xff")])
FILES = st.tuples(st.binary(max_size=8), st.sampled_from([0o644, 0o755, 0o600, 0o444]))
LINKS = st.sampled_from(["a", "..", "nowhere"])
FOLDERS = st.recursive(FILES | LINKS, lambda inner: st.dictionaries(NAMES, inner, min_size=1), max_leaves=5)
TREES = st.dictionaries(NAMES, FOLDERS, max_size=4)


def lay_out(folder, tree):
    for name, node in tree.items():
        disk.delete(folder / name)
        if isinstance(node, dict):
            (folder / name).mkdir()
            lay_out(folder / name, node)
        elif isinstance(node, str):
            (folder / name).symlink_to(node)
        else:
            (folder / name).write_bytes(node[0])
            (folder / name).chmod(node[1])


def without_permissions(found):
    return {path: node[0] if isinstance(node, tuple) else node for path, node in found.items()}


@settings(max_examples=25)
@given(TREES, TREES)
def test_links_permissions_and_odd_names_all_come_back(tmp_path_factory, first, second):
    project = Project(tmp_path_factory.mktemp("odd"))
    repo = project.repo
    lay_out(project.root, first)
    expected, before = everything(project.root), snapshots.take(repo)
    lay_out(project.root, second)
    changed = {project.root / c.path for c in diffs.changes(repo, before, snapshots.take(repo, since=before))}
    assert put_back(repo, before) == []
    found = everything(project.root)
    assert without_permissions(found) == without_permissions(expected)
    # A change of permissions alone, other than the executable bit, is no change to git.
    assert [found.get(path) for path in changed] == [expected.get(path) for path in changed]


def test_new_folders_go_and_a_folder_that_was_empty_stays(project, sh):
    sh("mkdir -p logs/old")
    expected, before = everything(project.root), snapshots.take(project.repo)
    project.write({"logs/old/a": "x", "logs/new/a": "x", "made/deep/a": "x"})
    put_back(project.repo, before)
    assert everything(project.root) == expected


def test_nothing_is_written_through_a_link(project, sh):
    project.write({"dir/a": "mine", "b": "mine", "../outside/a": "theirs"})
    expected, before = everything(project.root), snapshots.take(project.repo)
    sh("rm -r dir b; ln -s ../outside dir; ln -s ../outside/a b")
    put_back(project.repo, before)
    assert (everything(project.root), project.read("../outside/a")) == (expected, "theirs")


def test_an_ignored_file_in_the_way_is_refused_before_any_write(project, sh):
    project.write({".gitignore": "*.db\n", "a": "old", "data": "old"})
    before = snapshots.take(project.repo)
    sh("echo new > a; rm data; mkdir data; echo rows > data/only.db")
    expected = everything(project.root)
    with pytest.raises(SaysoError, match=r"data/only\.db"):
        put_back(project.repo, before)
    assert everything(project.root) == expected


@pytest.mark.parametrize("script", [": > .gitignore; echo more >> .env", "git add -f .env"])
def test_a_file_that_was_ignored_is_never_deleted(project, sh, script):
    project.write({".gitignore": ".env\n", ".env": "secret\n"})
    before = snapshots.take(project.repo)
    sh(script)
    assert put_back(project.repo, before) == [".env"]
    assert project.read(".env").startswith("secret\n")
