import os

import pytest

from sayso.flows.delegate.files import Draft
from sayso.parsing.patch import BadEdit


def change(path, old="a", new="A"):
    return f"--- a/{path}\n+++ b/{path}\n@@\n-{old}\n+{new}\n"


def create(path):
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,9 @@\n+new\n"


def test_a_diff_from_git_adds_deletes_renames_and_changes_modes(project):
    long = "".join(f"line {number}\n" for number in range(30))
    project.commit(
        {
            "old/gone": "x\n",
            "moved": "same\n",
            "edited é": long,
            "run.sh": "ls\n",
            "latin": b"\xe9\n" + long.encode(),
        }
    )
    project.write(
        {"old/gone": None, "moved": None, "to/here": "same\n", "edited é": None, "new": "n", "empty": ""}
    )
    project.write({"renamed é": f"{long}more\n", "latin": b"\xe9\n" + long.encode() + b"end\n"})
    (project.root / "run.sh").chmod(0o755)
    wanted = project.commit()
    diff = project.git("show", "--format=", "-M")
    project.git("checkout", "-q", "HEAD~")

    Draft(project.root).apply(diff).write()

    project.git("add", "-A")
    assert project.git("diff", "--cached", wanted) == ""
    assert not (project.root / "old").exists()


def test_codexs_own_patch_form_applies(project):
    project.write({"f": "a\n", "g": "g\n"})
    parts = "*** Add File: n\n+1\n*** Update File: f\n@@\n-a\n+A\n*** Delete File: g"
    patch = f"*** Begin Patch\n{parts}\n*** End Patch"
    Draft(project.root).apply(patch).write()
    assert (project.read("n"), project.read("f"), (project.root / "g").exists()) == ("1\n", "A\n", False)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (change("g", old="other"), "g: hunk 1 does not match"),
        (change("absent"), "absent does not exist"),
        (create("g"), "g already exists"),
        (create("g/under"), "cannot read g/under"),
        ("--- a/g\n+++ /dev/null\n@@\n-a\n", "does not show"),
        (create("../outside"), "`..`"),
        (create("out/new"), "outside the working tree"),
        (create(".git/hooks/pre-commit"), "git's own"),
        (create("sub/.GIT/config"), "git's own"),
        (create("meta/description2"), "git's own"),
        (change(".env"), "git ignores .env"),
        (change("nested/secret"), "git ignores nested/secret"),
        (create("both") + create("both/ways"), "cannot write both/ways"),
    ],
)
def test_one_bad_part_leaves_every_file_as_it_was(project, rest, cause):
    files = {"f": "a\n", "g": "a\nb\n", ".env": "a\n", ".gitignore": ".env\n", "nested/secret": "a\n"}
    project.write(files | {"nested/.gitignore": "secret\n"})
    project.git("init", "-q", "nested")
    (project.root / "out").symlink_to(project.folder)
    (project.root / "meta").symlink_to(".git")
    present = sorted(os.listdir(project.root)), sorted(os.listdir(project.folder))

    with pytest.raises(BadEdit, match=cause):
        Draft(project.root).apply(change("f") + create("fresh/file") + rest).write()

    assert {name: project.read(name) for name in files} == files
    assert (sorted(os.listdir(project.root)), sorted(os.listdir(project.folder))) == present


def test_an_edit_goes_through_a_link_inside_the_tree_and_keeps_the_mode(project):
    project.write({"real": "a\n"})
    (project.root / "real").chmod(0o750)
    (project.root / "link").symlink_to("real")
    Draft(project.root).apply(change("link")).write()
    assert (project.root / "link").is_symlink()
    assert (project.read("real"), (project.root / "real").stat().st_mode & 0o777) == ("A\n", 0o750)


def test_replacing_text_needs_one_match_and_keeps_crlf(project):
    project.write({"f": "a\r\nb\r\na\r\n"})
    with pytest.raises(BadEdit, match="occurs 2 times"):
        Draft(project.root).replace("f", "a", "x", everywhere=False)
    Draft(project.root).replace("f", "a\nb", "a\nB", everywhere=False).replace("f", "a", "x", True).write()
    assert (project.root / "f").read_bytes() == b"x\r\nB\r\nx\r\n"
