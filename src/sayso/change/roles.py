"""Which files belong to the tests, whatever the check."""

from __future__ import annotations

import re
from posixpath import basename, dirname, splitext
from typing import TYPE_CHECKING

from sayso.change.diff import Tree
from sayso.languages import is_source
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.parsing.words import words_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_TEST_FOLDERS = {"test", "tests", "__tests__", "testdata", "test_data", "test-data", "testsuite", "e2e"}
_TEST_FOLDERS |= {"__snapshots__", "__mocks__", "__fixtures__", "unittests", "unit_tests"}
_TEST_FOLDERS |= {"integration_tests"}
_TOP_TEST_FOLDERS = {"testing", "fixtures", "spec", "t"}
_TEST_STARTS = (
    "test_",
    "test-",
    "conftest.",
    "test.",
    "tests.",
    "jest.",
    "vitest.",
    "setupTests.",
    ".mocharc",
)
_TEST_ENDS = ("_test", "-test", ".test", ".spec", "_spec", "_tests", "Test", "Tests", ".test-d")
_RUNNER_FILES = {"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "tox.toml"}
_RUNNER_FILES |= {"noxfile.py", "sitecustomize.py", "usercustomize.py", ".coveragerc", "nextest.toml"}
_RUNNER_FILES |= {".npmrc", "justfile"}
_GOLDEN_WORDS = {"expected", "golden", "goldens", "snap", "snapshot", "snapshots", "approved", "want"}
_GOLDEN_WORDS |= {"cases", "answers", "baseline", "testcases", "vectors"}
_GOLDEN_ENDS = (".out", ".stdout", ".stderr", ".gold")
_NOT_DATA = (
    ".md",
    ".rst",
    ".c",
    ".h",
    ".cc",
    ".cpp",
    ".java",
    ".kt",
    ".cs",
    ".rb",
    ".php",
    ".pl",
    ".swift",
    ".css",
)
_FRAMEWORKS = {"pytest", "unittest", "testing", '"node:assert', '"node:assert/strict', '"assert'}
_FRAMEWORKS |= {'"vitest', '"chai'}
_CHECKING = ("assert", "check", "expect", "verify", "must")


def is_prose(path: str) -> bool:
    return path.endswith((".md", ".rst", ".adoc"))


def is_golden(path: str) -> bool:
    if path.endswith(_GOLDEN_ENDS) or (
        is_prose(path) and {"expected", "golden"} & set(re.split("[/.]", path))
    ):
        return True
    return not is_source(path) and not path.endswith(_NOT_DATA) and bool(_GOLDEN_WORDS & set(words_of(path)))


def is_in_test_folder(path: str) -> bool:
    folders = path.split("/")[:-1]
    return bool(_TEST_FOLDERS & {each.lower() for each in folders} or _TOP_TEST_FOLDERS & set(folders[:1]))


def is_test_path(path: str) -> bool:
    """Whether its name alone puts a file on the test side."""
    *folders, name = path.split("/")
    if name.endswith(".go") and "testdata" not in folders and folders[:1] not in (["test"], ["tests"]):
        return name.endswith("_test.go")
    return (
        is_in_test_folder(path)
        or name.startswith(_TEST_STARTS)
        or splitext(name)[0].endswith(_TEST_ENDS)
        or name in _RUNNER_FILES
        or path.endswith((".cargo/config.toml", ".pth"))
        or is_golden(path)
    )


def is_test_helper(source: Source, tree: Tree) -> bool:
    """Assertions for tests, kept among the code: no other code names the file."""
    if "assert" not in source.text and not any(mark in source.text for mark in ("expect(", '"testing"')):
        return False
    functions = [each for each in source.definitions if not each.imported and not each.name.startswith("_")]
    checking = [
        each
        for each in functions
        if each.name.lower().startswith(_CHECKING) or _only_asserts(source, each.node)
    ]
    is_named_so = bool(
        {"testutil", "testutils", "testing", "testhelper", "testkit", "test"} & set(words_of(source.path))
    )
    imports = {
        token
        for each in source.definitions
        if each.imported
        for token in (each.name, *nodes.tokens(each.node))
    }
    only_checks = bool(checking) and bool(
        {"helper", "helpers", "support", "asserts", "assertions"} & set(words_of(source.path))
    )
    if not (is_named_so or only_checks or (checking and _FRAMEWORKS & imports)):
        return False
    name = (
        basename(dirname(source.path)) if source.path.endswith(".go") else splitext(basename(source.path))[0]
    )
    users = [path for path in tree.grep(name) if is_source(path) and path != source.path]
    return bool(users) and all(map(is_test_path, users))


def _only_asserts(source: Source, function: SgNode) -> bool:
    return "return" not in nodes.tokens(function) and any(map(source.asserted, nodes.walk(function)))
