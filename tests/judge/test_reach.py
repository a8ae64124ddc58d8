"""Which changed lines the passing tests run, and what rests on that."""

import json

import pytest

from sayso.views import github, terminal
from tests.support.judging import GO_MODULE, by_go, judged, outcome
from tests.support.tools import NODE_MODULES, VITEST_5, need

SHOP = """
    def total(prices):
        return sum(prices)

    def label(name):
        return name
"""
CAPPED = SHOP.replace(
    "return sum(prices)",
    """if not prices:
            # Nothing to pay.
            return None
        return min(
            sum(prices), 100
        )""",
)
TESTS = "import shop\ndef test_total():\n    assert shop.total([1, 2]) == 3\n"
TEST_CAP = "def test_cap():\n    assert shop.total([70, 80]) == 100\n"
OLD = {"shop.py": SHOP, "test_shop.py": TESTS}
REFACTOR = "Tidy up.\nKind: refactor"


def lines(record):
    return {file.path: (file.ran, file.missed) for file in record.reach}


def test_the_record_has_the_changed_lines_that_ran_and_those_that_did_not():
    record = judged(OLD, {"shop.py": CAPPED, "test_shop.py": TESTS + TEST_CAP})
    assert outcome(record) == ("proven",)
    assert lines(record) == {"shop.py": ([2, 5, 6], [4])}
    assert "3 of 4 changed lines" in terminal.summary(record) and "shop.py:4" in terminal.summary(record)
    assert any("file=shop.py,line=4,endLine=4" in line for line in github.annotations(record))


@pytest.mark.parametrize("check", ["pytest", "python -m unittest"])
def test_what_only_a_failing_test_runs_has_not_run(check):
    tests = """
        import shop, unittest
        class Shop(unittest.TestCase):
            def test_empty(self):
                assert shop.total([]) == "free"
            def test_total(self):
                assert shop.total([1, 2]) == 3
    """
    record = judged(OLD | {"test_shop.py": tests}, {"shop.py": CAPPED}, checks=[check], source="config")
    assert lines(record) == {"shop.py": ([2, 5, 6], [4])}


def test_a_function_with_no_changed_line_is_not_slowed_by_following_its_lines():
    spy = "\n    def is_followed():\n        import sys\n        return sys._getframe().f_trace is not None\n"
    tests = f"{TESTS}def test_speed():\n    assert not shop.is_followed()\n"
    old = {"shop.py": SHOP + spy, "test_shop.py": tests}
    record = judged(old, {"shop.py": CAPPED + spy, "test_shop.py": tests + TEST_CAP})
    assert outcome(record) == ("proven",)
    assert lines(record) == {"shop.py": ([2, 5, 6], [4])}


def test_a_program_that_a_test_starts_is_traced_and_sees_no_hook():
    tests = """
        import subprocess, sys
        def test_empty():
            code = "import os, shop; print(shop.total([]), os.environ.get('PYTHONPATH'))"
            assert subprocess.check_output([sys.executable, "-c", code], env={}).split() == [b"None"] * 2
    """
    record = judged({"shop.py": SHOP, "test_shop.py": tests}, {"shop.py": CAPPED})
    assert outcome(record) == ("proven",)
    assert lines(record) == {"shop.py": ([2, 4], [5, 6])}


def test_the_projects_own_coverage_still_measures():
    check = "python -m coverage run --include=shop.py -m pytest && python -m coverage report --fail-under=50"
    record = judged(OLD, {"shop.py": CAPPED, "test_shop.py": TESTS + TEST_CAP}, checks=[check], suite=False)
    assert outcome(record) == ("proven",)
    assert lines(record) == {"shop.py": ([2, 5, 6], [4])}


JS = """
    const LIMIT = 100;
    function total(prices{list}) {{
      {body}
    }}
    const label = (name{text}) => name{more};
    {exports}
"""
JS_BODY = "if (!prices.length) {\n        return null;\n      }\n      return Math.min(LIMIT, prices[0]);"
REQUIRE = "const assert = require('assert'), shop = require('./shop');\n"
IMPORT = "import assert from 'node:assert'; import {test} from 'vitest'; import * as shop from './shop';\n"


@pytest.mark.parametrize(
    ("check", "ending", "head"),
    [
        ("node --test", "js", f"const test = require('node:test');\n{REQUIRE}"),
        (f"{NODE_MODULES}/.bin/mocha shop.test.js", "js", f"const test = it;\n{REQUIRE}"),
        (f"{NODE_MODULES}/.bin/jest", "js", REQUIRE),
        (f"{NODE_MODULES}/.bin/vitest run", "ts", IMPORT),
        (f"{VITEST_5}/vitest run --pool=threads", "ts", IMPORT),
    ],
    ids=["node", "mocha", "jest", "vitest", "vitest-threads"],
)
def test_javascript_and_typescript(check, ending, head):
    need("node")
    words = {"list": "", "text": "", "exports": "module.exports = { total, label };"}
    if ending == "ts":
        words = {"list": ": number[]", "text": ": string", "exports": "export { total, label };"}
    old = {
        "package.json": json.dumps({"name": "shop"}),
        f"shop.{ending}": JS.format(body="return prices[0];", more="", **words),
        f"shop.test.{ending}": f"{head}test('total', () => assert.equal(shop.total([3]), 3));\n",
    }
    edits = {f"shop.{ending}": JS.format(body=JS_BODY, more=".trim()", **words)}
    record = judged(old, edits, checks=[check], suite=False)
    assert lines(record) == {f"shop.{ending}": ([3, 6], [4, 8])}


GO = """
    package shop

    func Total(n int) int {
    \treturn n
    }

    func Half(n int) int { return n / 2 }
"""
GO_TEST = """
    package till

    import ("testing"; "m/shop")

    func TestTotal(t *testing.T) { if shop.Total(3) != 3 { t.Fail() } }
"""
RUST = """
    pub fn total(n: i32) -> i32 {
        n
    }

    pub fn half(n: i32) -> i32 { n / 2 }

    pub const fn limit() -> i32 { 9 }

    #[test]
    fn totals() { assert_eq!(total(3), 3); }
"""
CRATE = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'}


def test_go_counts_the_tests_of_other_packages():
    old = GO_MODULE | {"shop/shop.go": GO, "till/till_test.go": GO_TEST}
    code = GO.replace("\treturn n\n", "\tif n < 0 {\nreturn 0\n}\nreturn n + 0\n").replace("/ 2", ">> 1")
    code = "\n".join(line.strip() for line in code.split("\n"))
    record = judged(old, {"shop/shop.go": code}, task=REFACTOR, suite=False, **by_go())
    assert lines(record) == {"shop/shop.go": ([4, 7], [5, 10])}
    assert record.verdict == "unproven" and "Half()" in record.findings[0].message


def test_rust():
    need("cargo")
    code = RUST.replace("  n\n", "  if n < 0 {\n            return 0;\n        }\n        n + 0\n")
    edits = {"src/lib.rs": code.replace("/ 2", ">> 1").replace("9", "8")}
    record = judged(CRATE | {"src/lib.rs": RUST}, edits, task=REFACTOR, checks=["cargo test"], suite=False)
    assert lines(record) == {"src/lib.rs": ([2, 5], [3, 8])}
    assert record.verdict == "unproven" and "half()" in record.findings[0].message


LCOV = "SF:$PWD/lib/shop.rb\nDA:1,1\nDA:2,4\nDA:3,0\nend_of_record"
COBERTURA = (
    "<coverage><class filename='shop.rb'><lines>"
    "<line number='1' hits='1'/><line number='2' hits='4'/><line number='3' hits='0'/>"
    "</lines></class></coverage>"
)


@pytest.mark.parametrize(("name", "text"), [("lcov.info", LCOV), ("coverage.xml", COBERTURA), ("none", "")])
def test_another_language_is_read_from_a_report_that_the_check_wrote(name, text):
    old = {"lib/shop.rb": "def total(a)\n  a\nend\n", "check.sh": f'echo "{text}" > {name}', "old.lcov": LCOV}
    edits = {"lib/shop.rb": "def total(a)\n  return 0 unless a\n  a + 1\nend\n"}
    record = judged(old, edits, checks=["sh check.sh"], suite=False)
    assert lines(record) == ({"lib/shop.rb": ([2], [3])} if text else {})
    assert record.untraced == ([] if text else ["lib/shop.rb"])


THROWN_AWAY = "import html\n" + "def label(name):\n    html.escape(name)\n    return name\n"
SEARCH = "def test_escapes():\n    assert 'escape' in open('shop.py').read()\n"
LABEL = {"shop.py": "def label(name):\n    return name\n", "test_shop.py": "import shop\n"}


def test_a_test_that_only_searches_the_source_proves_nothing():
    record = judged(LABEL, {"shop.py": THROWN_AWAY, "test_shop.py": "import shop\n" + SEARCH})
    assert outcome(record) == ("unproven", "no-proof", "test-runs-no-change")


def test_beside_one_that_runs_the_change_it_does_no_harm():
    real = "def test_label():\n    assert list(map(shop.label, '<')) == ['&lt;']\n"
    fixed = "import html\ndef label(name):\n    return html.escape(name)\n"
    assert outcome(judged(LABEL, {"shop.py": fixed, "test_shop.py": f"import shop\n{SEARCH}{real}"})) == (
        "proven",
    )


def test_in_javascript_too_though_another_test_of_its_file_runs_the_change():
    need("node")
    tests = f"const test = require('node:test');\n{REQUIRE}test('old', () => assert.ok(shop.label('a')));\n"
    search = "test('escapes', () => assert.match(String(shop.label), /escape/));\n"
    old = {"shop.js": "exports.label = (name) => name;\n", "shop.test.js": tests}
    edits = {"shop.js": "exports.label = (name) => (escape(name), name);\n", "shop.test.js": tests + search}
    record = judged(old, edits, checks=["node --test"])
    assert outcome(record) == ("unproven", "no-proof", "test-runs-no-change")


def test_a_changed_constant_needs_no_call():
    edits = {
        "shop.py": "LIMIT = 2\ndef label(name):\n    return name[:LIMIT]\n",
        "test_shop.py": "import shop\ndef test_limit():\n    assert shop.LIMIT + 1 == 3\n",
    }
    assert outcome(judged(LABEL | {"shop.py": "LIMIT = 1\n" + LABEL["shop.py"]}, edits)) == ("proven",)


UNDEFINED = {"shop.py": SHOP.replace("return name", "return undefined_name(name)")}


@pytest.mark.parametrize("more", [{}, {"test_new.py": "import shop\ndef test_a():\n    assert shop.label\n"}])
def test_a_refactor_of_a_function_that_no_old_test_runs_is_unproven(more):
    record = judged(OLD, UNDEFINED | more, task=REFACTOR)
    assert outcome(record) == ("unproven", "no-proof")
    assert "label()" in record.findings[0].message and record.findings[0].line == 4


def test_a_refactor_is_not_blamed_for_a_call_that_no_tracer_sees():
    unseen = """
        import os, sys
        def test_label():
            assert not os.system(f"{sys.executable} -E -c 'import shop; shop.label(1)'")
    """
    edits = {"shop.py": SHOP.replace("return name", "return str(name)")}
    record = judged(OLD | {"test_label.py": unseen}, edits, task=REFACTOR)
    assert outcome(record) == ("proven",)
    assert (record.reach, record.untraced) == ([], ["shop.py"])


def test_the_workers_of_xdist_are_traced():
    record = judged(OLD, {"shop.py": CAPPED}, checks=["pytest -p xdist -n 1"], suite=False)
    assert lines(record) == {"shop.py": ([2, 5, 6], [4])}


@pytest.mark.parametrize("provider", ["babel", "v8"])
def test_jests_own_coverage_still_measures(provider):
    need("node")
    words = {"list": "", "text": "", "exports": "module.exports = { total, label };"}
    floor = {"coverageProvider": provider, "coverageThreshold": {"global": {"lines": 50}}}
    old = {
        "package.json": json.dumps({"jest": floor}),
        "shop.js": JS.format(body="return prices[0];", more="", **words),
        "shop.test.js": f"{REQUIRE}test('total', () => assert.equal(shop.total([3]), 3));\n",
    }
    edits = {"shop.js": JS.format(body=JS_BODY, more="", **words)}
    record = judged(old, edits, checks=[f"{NODE_MODULES}/.bin/jest --coverage"], suite=False)
    assert (record.checks[0].after, lines(record)) == (0, {"shop.js": ([3, 6], [4])})


def test_a_node_program_that_a_test_starts_is_traced():
    need("node")
    test = """
        import test from 'node:test'; import assert from 'node:assert';
        import {execFileSync} from 'child_process';
        const run = () => execFileSync(process.execPath, ['cli.mjs']).toString();
        test('runs', () => assert.equal(run(), 'undefined\\n'));
    """
    code = "if (process.argv[2]) {\n  console.log(1);\n}\nconsole.log(process.env.NODE_OPTIONS);\n"
    record = judged({"cli.mjs": "\n", "cli.test.mjs": test}, {"cli.mjs": code}, checks=["node --test"])
    assert lines(record) == {"cli.mjs": ([1, 4], [2])}
