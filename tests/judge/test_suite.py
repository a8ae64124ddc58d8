"""The project's own suite guards beside the checks that were named."""

import pytest

from tests.support.judging import judged, outcome

CALC = "def add(a, b):\n    return a - b\n\n\ndef neg(a):\n    return -a\n"
FIXED = CALC.replace("a - b", "a + b")
OLD = {
    "calc.py": CALC,
    "pytest.ini": "[pytest]\n",
    "test_add.py": "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n",
    "test_neg.py": "from calc import neg\n\n\ndef test_neg():\n    assert neg(2) == -2\n",
}
FIX_AND_BREAK = {"calc.py": FIXED.replace("-a", "a")}
WRITES_JUNIT = """
    import pathlib, calc
    failure = "" if calc.add(2, 3) == 5 else "<failure/>"
    case = f'<testcase classname="verify" name="adds">{failure}</testcase>'
    pathlib.Path("junit.xml").write_text(f"<testsuite>{case}</testsuite>")
    raise SystemExit(bool(failure))
"""


@pytest.mark.parametrize(
    "named",
    [
        {"checks": ["pytest test_add.py"]},
        {"checks": ["pytest -k add"], "source": "config"},
        {"checks": [], "task": "Fix it.\nVerify: python verify.py"},
    ],
    ids=["one-file", "config", "junit"],
)
def test_a_break_outside_the_named_check_is_refuted(named):
    record = judged(OLD | {"verify.py": WRITES_JUNIT}, FIX_AND_BREAK, **named)
    assert outcome(record) == ("refuted", "regression")
    assert [check.source for check in record.checks][1:] == ["found"]


def test_the_suite_does_not_run_again_after_a_check_that_ran_all_of_it():
    record = judged(OLD, {"calc.py": FIXED}, checks=["pytest -q"])
    assert (record.verdict, len(record.checks)) == ("proven", 1)


def test_no_suite_leaves_only_the_named_checks(project):
    project.commit(OLD)
    project.write(FIX_AND_BREAK)
    assert project.sayso("check", "--check", "pytest test_add.py", "--no-suite").returncode == 0


def test_when_no_check_can_run_that_is_an_error_even_if_unproven_is_accepted():
    old = OLD | {"conftest.py": "import not_installed\n"}
    record = judged(old, {"calc.py": FIXED}, source="found", accept=["unproven"])
    assert (record.verdict, record.exit_code) == ("error", 4)
    assert "not_installed" in record.error


def test_moving_tests_silences_none_in_a_suite_that_loads_none_before_or_after():
    test = "import calc\ndef test_add():\n    assert calc.add(2, 3) == 5\n"
    old = {"src/calc.py": "def add(a, b):\n    return a - b\n", "test/test_calc.py": test}
    edits = {"src/calc.py": "def add(a, b):\n    return a + b\n", "test/test_calc.py": None}
    edits["tests/test_calc.py"] = test
    checks = ["PYTHONPATH=src pytest", "pytest"]
    assert judged(old, edits, checks=checks, source="config").verdict == "proven"
