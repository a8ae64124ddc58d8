"""The smallest project of each runner: a function `f`, and one test of it that a change makes pass.

Beside `f` are two helpers. `slow` doubles a number, and `fast` adds 25, so only `fast(17)` is 42.
"""

from string import Template
from typing import NamedTuple

from tests.support.judging import GO_MODULE, by_go, judged, outcome
from tests.support.tools import need


class Layout(NamedTuple):
    program: str
    check: str
    code_path: str
    code: str
    test_path: str
    test: str
    claim: str  # the assertion, with a place for the call and one for the expected value
    files: dict[str, str]


_UNITTEST = Layout(
    program="python",
    check="python -m unittest",
    code_path="m.py",
    code="from ways import fast, slow\n$imports\ndef f($parameters):\n    $body\n$top",
    test_path="test_m.py",
    test="import unittest\nfrom m import f\n$setup\n"
    "class Test(unittest.TestCase):\n    def test_f(self):\n        $claim\n",
    claim="assert {} == {}",
    files={"ways.py": "def slow(x):\n    return $slow\ndef fast(x, speed=None):\n    return int(x) + 25\n"},
)
_JS_WAYS = "const slow = (x) => x * 2;\nconst fast = (x) => x + 25;\n"
_NODE = Layout(
    program="node",
    check="node --test",
    code_path="m.js",
    code=_JS_WAYS + "export function f($parameters) {\n  $body\n}\n$top",
    test_path="m.test.js",
    test='import assert from "node:assert";\nimport test from "node:test";\nimport { f } from "./m.js";\n'
    '$setup\ntest("works", () => { $claim });\n',
    claim="assert.strictEqual({}, {});",
    files={"package.json": '{"type": "module"}'},
)
_COMMON_JS = _NODE._replace(
    code=_JS_WAYS + "function f($parameters) {\n  $body\n}\nmodule.exports = { f };\n$top",
    test='const assert = require("node:assert");\nconst test = require("node:test");\n'
    'const { f } = require("./m.js");\ntest("works", () => { $claim });\n',
    files={"package.json": "{}"},
)
_GO_WAYS = "package m\nfunc slow(x int) int { return x * 2 }\nfunc fast(x int) int { return x + 25 }\n"
_MANIFEST = '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[profile.dev]\ndebug = false\n'
_CARGO = Layout(
    program="cargo",
    check="cargo test --test m",
    code_path="src/lib.rs",
    code="pub fn slow(x: i32) -> i32 { x * 2 }\npub fn fast(x: i32) -> i32 { x + 25 }\n"
    "pub fn f($parameters: i32) -> i32 {\n    $body\n}\n$top",
    test_path="tests/m.rs",
    test="use m::*;\n#[test]\nfn works() { $claim }\n",
    claim="assert_eq!({}, {});",
    files={"Cargo.toml": _MANIFEST},
)
LAYOUTS = {
    "py": _UNITTEST,
    "pytest": _UNITTEST._replace(check="pytest", test="from m import f\ndef test_f():\n    $claim\n"),
    "js": _NODE,
    "cjs": _COMMON_JS,
    "jest": _COMMON_JS._replace(
        program="jest",
        check="jest",
        test='const { f } = require("./m.js");\ntest("works", () => { $claim });\n',
        claim="expect({}).toBe({});",
        files={"package.json": '{"jest": {"transform": {}}}'},
    ),
    "go": Layout(
        program="go",
        check="",  # see `by_go`
        code_path="m.go",
        code="package m\n$imports\nfunc f($parameters int) int {\n\t$body\n}\n$top",
        test_path="m_test.go",
        test='package m\nimport "testing"\nfunc TestF(t *testing.T) {\n\t$claim\n}\n',
        claim="if got := {}; got != {} {{ t.Error(got) }}",
        files=GO_MODULE | {"ways.go": _GO_WAYS},
    ),
    "rs": _CARGO,
    # Only a unit test builds the library with `cfg(test)`.
    "rs-unit": _CARGO._replace(
        check="cargo test --lib",
        code="#[cfg(test)]\nmod tests;\n" + _CARGO.code,
        test_path="src/tests.rs",
        test=_CARGO.test.replace("m::", "super::"),
    ),
}


def fix(
    runner,
    body,
    given="17",
    expected="42",
    *,
    old="return slow(x)",
    top="",
    old_top="",
    imports="",
    slow="x * 2",
    setup="",
    call="f({})",
    claim=None,
    own=False,
    task="Mend f.",
):
    """The outcome when the test of `f` starts to pass because its body, `old`, becomes `body`.

    `top` follows `f` in its file, and `setup` precedes the test. With `own`, the change brings the test too.
    """
    layout = LAYOUTS[runner]
    need(layout.program)
    takes_two = "," in given and "[" not in given and given[0] != '"'
    parts = {
        "parameters": "x, y" if takes_two else "x",
        "imports": imports,
        "slow": slow,
        "setup": setup,
        "claim": (claim or layout.claim).format(call.format(given), expected),
    }

    def filled(text, **more):
        return Template(text).substitute(parts | more)

    start = {path: filled(text) for path, text in layout.files.items()}
    old_imports = "" if runner == "go" else imports  # Go refuses an import that is not used
    start[layout.code_path] = filled(layout.code, body=old, top=old_top, imports=old_imports)
    edits = {layout.code_path: filled(layout.code, body=body, top=top)}
    (edits if own else start)[layout.test_path] = filled(layout.test)
    options = by_go() if runner == "go" else {"checks": [layout.check]}
    record = judged(start, edits, task=task, suite=False, **options)

    # Otherwise the case is not what it claims, whatever the verdict.
    cells = [
        (row.new_on_old, row.new_on_new) if own else (row.old_on_old, row.old_on_new) for row in record.tests
    ]
    assert cells == [("fail", "pass")], (record.tests, record.findings, record.error)
    return outcome(record)
