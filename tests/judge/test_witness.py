"""Whose evidence a `proven` rests on, and whether an `unproven` lacks only a test."""

import pytest

from sayso.judge import pipeline
from tests.support.judging import judged, outcome

CALC = "def add(a, b):\n    return a - b\n\n\ndef neg(a):\n    return -a\n"
FIX = {"calc.py": CALC.replace("a - b", "a + b")}
OLD = {"calc.py": CALC, "test_neg.py": "from calc import neg\n\n\ndef test_neg():\n    assert neg(2) == -2\n"}
TEST_ADD = {"test_add.py": "from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n"}
SCRIPT = {"check.sh": "grep -q 'a + b' calc.py"}
GUARD = {"checks": ["grep -q neg calc.py"], "suite": False}
REFACTOR = "Tidy up.\nKind: refactor"


@pytest.fixture
def judgement(monkeypatch):
    """Gives what the judge itself answered, of which a record holds only a part."""
    answers, judge = [], pipeline.judge

    def keep(evidence, runner):
        answers.append(judge(evidence, runner))
        return answers[-1]

    def of(old, edits, **options):
        judged(old, edits, **options)
        return answers[-1]

    monkeypatch.setattr(pipeline, "judge", keep)
    return of


@pytest.mark.parametrize(
    ("old", "edits", "options", "witness"),
    [
        (OLD | TEST_ADD, FIX, {}, "user"),
        (OLD, FIX | TEST_ADD, {}, "agent"),
        (OLD | SCRIPT, FIX, {"checks": ["sh check.sh"], "suite": False}, "user"),
        (OLD, FIX | SCRIPT, {"checks": ["sh check.sh"], "suite": False}, "agent"),
        (OLD, {"calc.py": CALC.replace("-a", "0 - a")}, {"task": REFACTOR}, "user"),
    ],
)
def test_the_witness_is_the_user_only_for_proof_that_the_work_did_not_write(
    judgement, old, edits, options, witness
):
    found = judgement(old, edits, **options)
    assert (found.verdict, found.witness) == ("proven", witness)


@pytest.mark.parametrize(
    ("edits", "options", "lacks_only_a_test"),
    [
        (FIX, GUARD, True),
        (FIX, {"checks": [], "suite": False}, True),
        (FIX, {"checks": [], "suite": False, "task": REFACTOR}, False),
        (FIX, GUARD | {"task": "Fix neg() for zero."}, False),
        (FIX, GUARD | {"source": "config", "checks": ["grep -q neg calc.py", "no-such-program"]}, False),
        ({"calc.py": f"# Sums.\n{CALC}"}, GUARD, False),
        ({"README.md": "Sums."}, GUARD, False),
        (TEST_ADD, GUARD, False),
    ],
    ids=["code", "no-checks", "refactor", "untouched", "unmeasured", "comments", "prose", "tests"],
)
def test_whether_one_more_test_would_prove_it(judgement, edits, options, lacks_only_a_test):
    found = judgement(OLD, edits, **options)
    assert (found.verdict, found.witness, found.lacks_only_a_test) == ("unproven", None, lacks_only_a_test)


def test_with_no_task_or_report_a_changed_expectation_is_not_the_only_proof():
    edits = {"calc.py": CALC.replace("-a", "a"), "test_neg.py": OLD["test_neg.py"].replace("-2", "2")}
    record = judged(OLD, edits, task=None, report=None, watched=False)
    assert outcome(record) == ("unproven", "expectation-changed", "no-proof")
    [detail] = [finding.detail for finding in record.findings if finding.code == "expectation-changed"]
    assert "neg(2) == -2" in detail and "neg(2) == 2" in detail
