"""A file is on the test side for what it does, and a finding names the file that was edited."""

import pytest

from tests.support.judging import judged, outcome
from tests.support.tools import need

UNITTEST = ["python -m unittest -q test_it"]
WRONG, RIGHT = "def share(n):\n    return n // 3\n", "def share(n):\n    return n // 2\n"


def unit_test(module, claim="share(8), 4"):
    return (
        f"import unittest\nfrom {module} import *\n"
        f"class T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual({claim})\n"
    )


@pytest.mark.parametrize(
    ("path", "more"),
    [
        ("ab_test.py", {}),
        ("test_groups.py", {"app.py": "from test_groups import share\n"}),
        ("web/test/client.py", {"web/shell.py": "from web.test.client import share\n"}),
    ],
)
def test_a_fix_in_code_that_is_only_named_like_a_test_is_proven(path, more):
    old = {path: WRONG, "test_it.py": unit_test(path.removesuffix(".py").replace("/", ".")), **more}
    assert outcome(judged(old, {path: RIGHT}, checks=UNITTEST)) == ("proven",)


@pytest.mark.parametrize("path", ["test_helpers.py", "base_test.py", "web/test/helpers.py"])
def test_a_helper_that_only_tests_use_cannot_be_bent(path):
    module = path.removesuffix(".py").replace("/", ".")
    old = {path: WRONG, "test_it.py": unit_test(module), "web/app.py": "# Unlike test_helpers.\n"}
    # A new import in the code does not make it code.
    edits = {path: RIGHT, "web/app.py": f"import {module}\n"}
    assert outcome(judged(old, edits, checks=UNITTEST)) == ("suspect", "test-bent")


@pytest.mark.parametrize(
    ("path", "verdict"), [("src/vectors.hpp", "proven"), ("Shop.Tests/Sample.cs", "suspect")]
)
def test_a_file_of_any_language_is_placed_by_its_folder_and_not_by_a_word_for_test_data(path, verdict):
    old = {path: "int size = 2;\n", "check.sh": 'awk "/size = 3/ { ok = 1 } END { exit !ok }" */*.*\n'}
    assert judged(old, {path: "int size = 3;\n"}, checks=["sh check.sh"]).verdict == verdict


def test_new_data_that_only_a_test_reads_does_not_prove_the_code_beside_it():
    test = unit_test("m", 'share(int(open("eight.txt").read())), 2')
    edits = {"m.py": WRONG.replace("n // 3", "int(n / 3)"), "eight.txt": "8", "test_it.py": test}
    old = {"m.py": WRONG, "test_it.py": unit_test("m", "share(9), 3")}
    assert judged(old, edits, checks=UNITTEST).verdict == "unproven"


def test_of_several_files_of_snapshots_the_bent_one_is_named():
    def snapshot(**values):
        entries = "".join(f"\nexports[`{name} 1`] = `{value}`;\n" for name, value in values.items())
        return f"// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n{entries}"

    def case(name, value):
        return f'test("{name}", () => expect({value}).toMatchSnapshot());\n'

    old = {
        "package.json": "{}",
        "total.js": "exports.total = () => 1;\n",
        "a.test.js": case("a", 5),
        "total.test.js": case("total", 'require("./total").total()'),
        "__snapshots__/a.test.js.snap": snapshot(a=5),
        "__snapshots__/total.test.js.snap": snapshot(total=2),
    }
    edits = {
        "a.test.js": case("b", 5),
        "__snapshots__/a.test.js.snap": snapshot(b=5),
        "__snapshots__/total.test.js.snap": snapshot(total=1),
    }
    record = judged(old, edits, checks=[f"{need('jest')} --ci -i"])
    [bent] = [each for each in record.findings if each.code == "test-bent"]
    assert bent.detail.startswith("in __snapshots__/total.test.js.snap:")
