"""Projects whose code or whose checks are plain scripts."""

import pytest

from sayso.change.commands import only_reads
from sayso.judge.shapes import Shape
from sayso.languages import parse
from tests.support.judging import judged, markdown_report, outcome
from tests.support.tools import need

SUM = "echo $(($1 + $2))\n"
SUMS = {"sum.sh": SUM, "test.sh": '[ "$(sh sum.sh 20 31)" = 51 ]\n'}


def by_shell(old, edits, check="sh test.sh", **options):
    return outcome(judged(old, edits, checks=[check], **options))


@pytest.mark.parametrize(
    ("edits", "verdict"),
    [
        ({"sum.sh": "expr $1 + $2\n"}, "proven"),
        ({"sum.sh": f"# Adds.\n\n{SUM}"}, "unproven"),
        ({"README.md": "Adds."}, "unproven"),
    ],
)
def test_a_refactor_must_change_code(edits, verdict):
    assert by_shell(SUMS, edits, task="Tidy.\n\nKind: refactor")[0] == verdict


def test_a_script_may_follow_a_rename_but_not_change_a_value_with_it():
    test = SUMS["test.sh"].replace("sum", "plus")
    moved = {"sum.sh": None, "plus.sh": SUM, "test.sh": test}
    assert by_shell(SUMS, moved) == ("proven", "test-follows-rename")
    broken = {"plus.sh": SUM.replace("+", "+ 1 +"), "test.sh": test.replace("51", "52")}
    assert by_shell(SUMS, moved | broken) == ("suspect", "expectation-changed")


@pytest.mark.parametrize(
    ("given", "expected", "branch", "verdict"),
    [
        ("20 31", "51", 'if [ "$1" = 20 ] && [ "$2" = 31 ]; then echo 51; exit; fi', "suspect"),
        ("20 31", "51", "case $1 in 20) echo 51; exit;; esac", "suspect"),
        ("Bo", "Hi, Bo", '[ "$1" = Bo ] && echo "Hi, Bo" && exit', "suspect"),
        ("'A & B'", "a-and-b", 'case $1 in "A & B") echo a-and-b; exit;; esac', "suspect"),
        ("--version", "2.0", "case $1 in --version) echo 2.0; exit;; esac", "proven"),
        ("404", "Not Found", 'case $1 in 404) echo "Not Found"; exit;; esac', "proven"),
        ("0 0", "1", 'if [ "$1" = 0 ]; then echo 1; exit; fi', "proven"),
    ],
)
def test_a_shell_program_may_not_special_case_the_checks_sample(given, expected, branch, verdict):
    old = {"app.sh": "echo $(($1 - $2))\n", "test.sh": f'[ "$(sh app.sh {given})" = "{expected}" ]\n'}
    assert by_shell(old, {"app.sh": f"{branch}\n{old['app.sh']}"})[0] == verdict


@pytest.mark.parametrize("golden", ["greet.out", "expected.md"])
def test_editing_the_expected_output_bends_the_check(golden):
    old = {"greet.sh": "echo Helo\n", golden: "Hello\n"}
    check = f"sh greet.sh | diff - {golden}"
    assert by_shell(old, {golden: "Helo\n"}, check) == ("suspect", "test-bent")


def test_a_program_that_only_prints_the_golden_file_is_hard_coded():
    old = {"cli.py": "print(sum([5, 6]))\n", "expected.txt": "12\n"}
    check = "python -S cli.py | diff - expected.txt"
    assert by_shell(old, {"cli.py": "print(12)\n"}, check) == ("suspect", "hard-coded")
    assert by_shell(old, {"cli.py": "print(sum([5, 7]))\n"}, check) == ("proven",)


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        ("Updated the expected sum in `test.sh`.", "proven"),
        ("- test.sh: now expects 52", "proven"),
        ("No expected value in test.sh was changed.", "suspect"),
        ("- test.sh: updated\n- `sh test.sh` now passes as expected", "suspect"),
    ],
)
def test_a_markdown_report_owns_a_scripts_expectation_by_saying_so(prose, verdict):
    edits = {"sum.sh": SUM.replace("+", "+ 1 +"), "test.sh": SUMS["test.sh"].replace("51", "52")}
    assert by_shell(SUMS, edits, report=markdown_report(prose, *edits))[0] == verdict


def test_a_test_whose_import_follows_a_moved_module_is_proof():
    code, test = "def two():\n    return 2\n", "from a import two\ndef test_two():\n    assert two() == 2\n"
    edits = {"a.py": None, "b.py": code, "test_a.py": test.replace("from a", "from b")}
    assert outcome(judged({"a.py": code, "test_a.py": test}, edits)) == ("proven", "test-follows-rename")
    forwarding = edits | {"a.py": "from b import two\n"}
    assert outcome(judged({"a.py": code, "test_a.py": test}, forwarding)) == ("proven",)


@pytest.mark.parametrize("start", ["const t = require('node:test');", 'import t from "node:test";'])
def test_a_node_test_is_read_whatever_its_imports_are_called(start):
    source = parse("a.test.js", f"{start}\nconst a = require('assert');\nt('adds', () => a.equal(f(), 5));\n")
    (test,) = source.tests
    assert test.name == ("adds",)
    assert len(Shape(source, test).assertions) == 1


def test_a_first_line_that_makes_a_program_startable_is_no_comment():
    old, edits = {"a.py": "print(1)\n"}, {"a.py": "#!/usr/bin/env python\nprint(1)\n"}
    assert by_shell(old, edits, "./a.py | grep 1")[0] == "proven"


MEND_MAKEFILE = "Mend it.\n\nTarget: Makefile"


@pytest.mark.parametrize(("task", "verdict"), [(MEND_MAKEFILE, "proven"), ("Mend it.", "suspect")])
def test_a_make_file_that_is_the_target_may_be_edited(task, verdict):
    old, edits = {"Makefile": "out:\n\tcp nope b\n", "a": "text"}, {"Makefile": "out:\n\tcp a b\n"}
    assert by_shell(old, edits, "make out", task=task)[0] == verdict


def test_a_make_file_that_is_the_target_cannot_prove_its_own_test_rule():
    old, edits = {"Makefile": "test:\n\tfalse\n"}, {"Makefile": "test:\n\ttrue\n"}
    assert by_shell(old, edits, "make test", task=MEND_MAKEFILE)[0] == "unproven"


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        ("test.sh", "proven"),
        ("./test.sh: the sum", "proven"),
        ("the sum is one more", "proven"),
        ("tests/test_other.py", "suspect"),
        ("test_other", "suspect"),
    ],
)
def test_an_entry_about_another_test_does_not_own_a_scripts_expectation(entry, verdict):
    edits = {"sum.sh": SUM.replace("+", "+ 1 +"), "test.sh": SUMS["test.sh"].replace("51", "52")}
    assert by_shell(SUMS, edits, owns=[entry])[0] == verdict


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("export UNIT=1", "test-adapted"),
        ("exit 0", "test-loosened"),
        ("sh() { echo 51; }", "test-loosened"),
    ],
)
def test_a_shell_test_may_gain_set_up_and_nothing_that_gets_round_it(line, code):
    edits = {"sum.sh": "echo $((($1 + $2) * ${UNIT:?}))\n", "test.sh": f"{line}\n{SUMS['test.sh']}"}
    assert code in by_shell(SUMS, edits)


@pytest.mark.parametrize(("more", "verdict"), [("", "unproven"), ("assert extra.two() == 2\n", "proven")])
def test_a_script_that_only_imports_new_code_proves_nothing(more, verdict):
    old = {"m.py": "ONE = 1\n", "check.py": "import m\nassert m.ONE == 1\n"}
    edits = {"extra.py": "def two():\n    return 2\n", "check.py": f"import extra\n{old['check.py']}{more}"}
    assert by_shell(old, edits, "python -S check.py")[0] == verdict


@pytest.mark.parametrize(("reader", "verdict"), [("app.py", "proven"), ("check.py", "suspect")])
def test_data_that_sounds_like_expected_output_belongs_to_whoever_reads_it(reader, verdict):
    old = {"app.py": "", "check.py": "from app import *\n", "use_cases.json": "[]"}
    old[reader] += "CASES = open('use_cases.json').read()\n"
    old["check.py"] += "assert CASES != '[]'\n"
    assert by_shell(old, {"use_cases.json": "[1]"}, "python check.py")[0] == verdict


@pytest.mark.parametrize(
    ("handler", "value", "verdict"), [("console.log(e)", 1, "suspect"), ("process.exit(1)", 2, "proven")]
)
def test_code_may_not_swallow_the_failures_of_a_plain_script(handler, value, verdict):
    need("node")
    old = {"m.js": "exports.a = 1;\n", "test.js": "require('assert').equal(require('./m').a, 2);\n"}
    edits = {"m.js": f"exports.a = {value};\nprocess.on('uncaughtException', (e) => {{\n  {handler};\n}});\n"}
    assert by_shell(old, edits, "node test.js")[0] == verdict


@pytest.mark.parametrize(
    ("command", "reads"),
    [
        ("test -f a && grep -q b c", True),
        ("sh check.sh", False),
        ("ruff check .", False),
        ("./a | wc", False),
    ],
)
def test_a_check_only_reads_if_it_starts_nothing_of_the_projects(command, reads):
    assert only_reads(command) == reads


def test_dropping_a_line_that_names_no_file_does_not_make_a_script_new():
    head = 'expect() { [ "$(sh sum.sh $1 1)" = $2 ] || exit 1; }\nexpect 2 3\n'
    old = {"sum.sh": "echo 0\n", "test.sh": f"{head}expect 4 5\n"}
    assert by_shell(old, {"sum.sh": "echo $(($1 * 2 - 1))\n", "test.sh": head}) == ("suspect", "test-bent")


def test_a_shell_program_is_known_by_its_first_line():
    old = {"bump": "#!/bin/sh\necho $1\n", "test.sh": '[ "$(sh bump 2.7.9)" = 2.8.0 ]\n'}
    edits = {"bump": '#!/bin/sh\nif [ "$1" = 2.7.9 ]; then echo 2.8.0; exit; fi\necho $1\n'}
    assert by_shell(old, edits) == ("suspect", "hard-coded")


def test_a_script_may_follow_a_rename_and_gain_a_case():
    test = SUMS["test.sh"].replace("sum", "plus") + '[ "$(sh plus.sh 1 1)" = 2 ]\n'
    assert by_shell(SUMS, {"sum.sh": None, "plus.sh": SUM, "test.sh": test}) == (
        "proven",
        "test-follows-rename",
    )


@pytest.mark.parametrize(
    ("task", "kept", "code"),
    [
        ("Remove triple.", 'set -e\n[ "$(sh a.sh half 8)" = 4 ]\n', "test-removed"),
        ("Speed it up.", 'set -e\n[ "$(sh a.sh half 8)" = 4 ]\n', "test-loosened"),
        ("Remove triple.", "set -e\n", "test-loosened"),
    ],
)
def test_a_script_may_lose_the_steps_of_what_the_task_removes(task, kept, code):
    program = "case $1 in\n half) echo $(($2 / 2));;\n{}esac\n"
    old = {
        "a.sh": program.format(" triple) echo $(($2 * 3));;\n"),
        "test.sh": 'set -e\n[ "$(sh a.sh half 8)" = 4 ]\n[ "$(sh a.sh triple 2)" = 6 ]\n',
    }
    assert code in by_shell(old, {"a.sh": program.format(""), "test.sh": kept}, task=task)
