import os
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from tests.support.project import Project, report


def contents(root):
    paths = [path for path in root.rglob("*") if ".git" not in path.relative_to(root).parts]
    return {
        str(path.relative_to(root)): os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), os.access(path, os.X_OK))
        for path in paths
        if path.is_symlink() or path.is_file()
    }


def test_undo_keeps_the_index_the_stash_and_edits_made_after_the_run(greeting):
    greeting.write({"other.txt": "stashed\n"})
    greeting.git("stash", "-q")
    greeting.write({"hello.txt": "staged\n"})
    greeting.git("add", "hello.txt")
    greeting.write({"hello.txt": "unsaved\r\n", "notes.txt": "untracked\n"})
    greeting.agent(("echo hello > hello.txt; rm notes.txt; echo n > new.txt", report("*.txt")))
    record = sayso.run("task.md")
    greeting.write({"results.csv": "made since\n"})
    worked = contents(greeting.root)

    undone = sayso.undo(record.id)
    assert (greeting.root / "hello.txt").read_bytes() == b"unsaved\r\n"
    assert greeting.git("status", "--short").split("\n") == ["MM hello.txt", "?? notes.txt", "?? results.csv"]
    assert (greeting.git("show", ":hello.txt"), greeting.git("show", "stash:other.txt")) == (
        "staged",
        "stashed",
    )
    sayso.undo(undone.id)
    assert contents(greeting.root) == worked


@pytest.mark.parametrize(
    ("script", "edit"),
    [
        ("echo hello > hello.txt", "hello.txt"),
        ("rm hello.txt", "hello.txt/inner"),
        ("echo n > new.txt", "new.txt"),
    ],
)
def test_a_file_edited_since_is_refused_by_name_and_nothing_is_undone(greeting, script, edit):
    greeting.agent((f"{script}; echo x > other.txt", report(".")))
    record = sayso.run("task.md")
    greeting.write({edit: "mine\n"})
    before = contents(greeting.root)
    with pytest.raises(sayso.SaysoError, match=edit):
        sayso.undo("last")
    assert contents(greeting.root) == before
    assert sayso.show("last").id == record.id


def test_an_unlisted_file_may_be_the_users_save_and_goes_only_with_all(greeting):
    greeting.agent(("echo hello > hello.txt; echo saved > other.txt", report("hello.txt")))
    sayso.run("task.md")
    done = greeting.sayso("undo", "last")
    assert done.returncode == 0 and "other.txt may be your own save" in done.stdout
    assert (greeting.read("hello.txt"), greeting.read("other.txt")) == ("bye\n", "saved\n")
    sayso.undo("last", everything=True)
    assert greeting.git("status", "--short") == ""


def test_a_file_too_large_to_store_is_left_and_named(greeting):
    greeting.configure(backupLimit=10)
    greeting.agent(("truncate -s 60M big.bin; echo hello > hello.txt", report("big.bin", "hello.txt")))
    sayso.run("task.md")
    undone = sayso.undo("last")
    assert [(finding.code, finding.path) for finding in undone.findings] == [("too-large", "big.bin")]
    assert greeting.git("status", "--short") == "?? big.bin"


def test_undo_says_how_to_take_back_a_commit(greeting):
    start = greeting.git("rev-parse", "HEAD")
    greeting.agent(("echo hello > hello.txt; git commit -qam Greet", report("hello.txt")))
    assert sayso.run("task.md").verdict == "proven"
    undone = sayso.undo("last")
    assert greeting.read("hello.txt") == "bye\n"
    assert any(start[:7] in (finding.detail or "") for finding in undone.findings)


NAMES = st.sampled_from(["a", "a/b", "a/b/c", "sp ace", "é", "-n", "*", "new\nline", os.fsdecode(b"\xff")])
ENTRIES = st.tuples(
    st.sampled_from(["file", "program", "link"]), st.sampled_from([b"", b"x\r\n", b"\0\xff", b"y\n"])
)


def lay(root, tree):
    root.mkdir(exist_ok=True)
    for name, (kind, content) in tree.items():
        if not any(other.startswith(f"{name}/") for other in tree):
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if kind == "link":
                path.symlink_to(f"to-{content.hex()}")
            else:
                path.write_bytes(content)
                path.chmod(0o755 if kind == "program" else 0o644)


@settings(max_examples=10)
@given(st.dictionaries(NAMES, ENTRIES), st.dictionaries(NAMES, ENTRIES), st.booleans())
def test_undo_restores_any_tree_byte_for_byte(tmp_path_factory, first, second, committed):
    project = Project(tmp_path_factory.mktemp("any"))
    project.git("config", "core.autocrlf", "true")
    lay(project.root, first)
    if committed:
        project.commit()
    lay(project.folder / "second", second)
    original = contents(project.root)
    project.agent(
        ("find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -r {} +; cp -a ../second/. .; exit 1", "")
    )
    record = sayso.run(message="Replace it all.", cwd=project.root)
    assert contents(project.root) == contents(project.folder / "second")
    sayso.undo(record.id, cwd=project.root)
    assert contents(project.root) == original


def test_undo_names_what_it_cannot_take_back(greeting):
    greeting.git("clone", "-q", ".", "../lib")
    greeting.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib")
    greeting.commit({".gitignore": ".env\n"})
    greeting.write({".env": "mine\n"})
    script = "rm .env; echo made | tee made >> .gitignore; git -C lib commit -qm inner --allow-empty"
    greeting.agent((script, report(".gitignore")))
    sayso.run("task.md", timeout=60)

    moved, hidden = sayso.undo().findings
    assert (greeting.read(".env"), hidden.path) == ("mine\n", "made")
    greeting.git(*shlex.split(moved.detail)[1:])
    assert greeting.git("status", "--short") == "?? made"
