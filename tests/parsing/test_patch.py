import difflib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.parsing.hunks import apply_hunks
from sayso.parsing.patch import BadEdit, parse_patch

HEAD = "--- a/f\n+++ b/f\n"
TWINS = "def one():\n    x = 0\n    return x\n\ndef two():\n    x = 0\n    return x\n"


def applied(content, hunks):
    (patch,) = parse_patch(HEAD + hunks)
    return apply_hunks(content, patch.hunks)


@pytest.mark.parametrize(
    "header", ["@@ -1,3 +1,3 @@", "@@ -90,1 +7,40 @@", "@@", "@@ ... @@", "@@ -x +y @@", ""]
)
def test_a_hunk_is_placed_whatever_its_header_says(header):
    assert applied("a\nb\nc\n", f"{header}\n a\n-b\n+B\n c") == "a\nB\nc\n"


@pytest.mark.parametrize(
    ("content", "hunks", "expected"),
    [
        ("a\r\nb\r\n", "@@\n a\n-b\n+B\n+C", "a\r\nB\r\nC\r\n"),
        ("a\r\nb\nc\r\nd\r\n", "@@\n b\n-c\n+C", "a\r\nb\nC\r\nd\r\n"),
        ("a\nb\n", "@@\r\n a\r\n-b\r\n+B\r\n", "a\nB\n"),
        ("\ufeffa\nb\n", "@@\n-a\n+A\n b", "\ufeffA\nb\n"),
        ("a  \nb\n", "@@\n a\n-b\n+B", "a  \nB\n"),
        ("a\n\nb\n", "@@\n a\n\n-b\n+B\n\n", "a\n\nB\n"),
        ("a\x0cb\nc\n", "@@\n a\x0cb\n-c\n+C", "a\x0cb\nC\n"),
        ("a\nb", "@@\n a\n-b\n+B", "a\nB"),
        ("a\nb", "@@\n b\n+c", "a\nb\nc"),
        ("a", "@@\n-a\n\\ No newline at end of file\n+a", "a\n"),
        ("a\n", "@@\n-a\n+a\n\\ No newline at end of file", "a"),
        ("-- old\nx\n", "@@\n--- old\n+++ new\n x", "++ new\nx\n"),
        ("a\nb\nc\n", "@@\n b\n-c\n+C\n@@\n-a\n+A\n b", "A\nb\nC\n"),
    ],
)
def test_bytes_outside_the_change_stay(content, hunks, expected):
    assert applied(content, hunks) == expected


@pytest.mark.parametrize(
    "header", ["@@ -6,2 +6,2 @@", "@@ -40 +40 @@ def two():", "@@ def two", "@@ -2 +2 @@ def two():"]
)
def test_an_exact_line_number_or_a_heading_tells_twins_apart(header):
    changed = applied(TWINS, f"{header}\n-    x = 0\n+    x = 2\n     return x")
    assert changed == TWINS.replace("two():\n    x = 0", "two():\n    x = 2")


@pytest.mark.parametrize(
    ("hunks", "cause"),
    [
        ("@@ -5,2 +5,2 @@\n-    x = 0\n+    x = 2", "fits in 2 places (lines 2, 6)"),
        ("@@\n-    y = 0\n+    x = 2", "no line reads `    y = 0`"),
        ("@@\n-def one():\n-def two():", "not together"),
        ("@@\n-  x = 0\n+  x = 1", "does not match"),
        ("@@ -3,0 +4 @@\n+new", "no context"),
        ("@@\n-def one():\n+a\n@@\n-def one():\n+b", "same lines"),
        ("@@\n def one():\n...\n+x", "line 5 of the diff"),
        ("", "no hunk"),
    ],
)
def test_a_hunk_that_cannot_be_placed_for_sure_is_refused(hunks, cause):
    with pytest.raises(BadEdit, match=re.escape(cause)):
        applied(TWINS, hunks)


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("--- f\t2027-01-01\n+++ f\t2027-01-02", "f", "f"),
        ("--- a/f\n+++ a/f", "a/f", "a/f"),
        ("--- a/a/f\n+++ b/a/f", "a/f", "a/f"),
        ("--- /dev/null\n+++ b/my file", None, "my file"),
        ('--- "a/caf\\303\\251"\n+++ "b/caf\\303\\251"', "café", "café"),
        ("diff --git a/x y b/x y\nindex 12..34 100644", "x y", "x y"),
        ("*** Begin Patch\n*** Update File: f\n*** Move to: g", "f", "g"),
    ],
)
def test_file_names_are_read_as_git_and_models_write_them(header, old, new):
    (patch,) = parse_patch(f"{header}\n@@\n+x")
    assert (patch.old, patch.new) == (old, new)


lines = st.lists(st.sampled_from(["a\n", "b\n", "\n", " a\n", "-- c\n", "@@\n", "+\n"]), max_size=25)


@given(lines, lines)
def test_a_true_diff_gives_the_new_file(old, new):
    if old != new:
        (patch,) = parse_patch("".join(difflib.unified_diff(old, new, "a/f", "b/f")))
        assert apply_hunks("".join(old), patch.hunks) == "".join(new)


@given(
    st.lists(
        st.sampled_from(["--- a/f", "+++ b/f", "@@", " a", "-a", "+b", "", "\\ x", '--- "\\x"', "new mode 1"])
    )
)
def test_any_jumble_applies_or_is_refused_with_a_cause(jumble):
    try:
        results = [apply_hunks("a\n", patch.hunks) for patch in parse_patch("\n".join(jumble))]
    except BadEdit as error:
        assert str(error)
    else:
        assert results
