"""Text that once took quadratic time or worse. Each case would now hang the suite for minutes if it did."""

from sayso.model.agent import Report
from sayso.model.record import Record
from sayso.parsing.paths import matches
from sayso.parsing.report import parse_report
from sayso.parsing.task import parse_task
from sayso.views import documents

SIZE = 300_000
REPORT = "## Summary\nDone.\n## Files Changed\n- {}\n## Validation\n## Remaining Risks\n- None.\n"


def test_long_runs_of_one_character_in_a_task(tmp_path):
    text = f"# a{'!' * SIZE}b\nModel: a{' ' * SIZE}b\nVerify: ls {'/a' * SIZE}\nTarget: calc.py"

    task = parse_task(text, tmp_path)

    assert (task.model, task.targets, len(task.verify)) == (None, ["calc.py"], 1)


def test_long_lines_in_a_report(tmp_path):
    for line in ("`a.py` - " * (SIZE // 9), f"a.py {':1' * (SIZE // 2)}b"):
        assert parse_report(REPORT.format(line), tmp_path).files_changed[0].startswith("a.py")


def test_long_runs_in_a_summary():
    summary = f"a{'#' * SIZE}b{chr(10) * SIZE}c"
    record = Record(state="completed", verdict="unproven", report=Report(summary=summary))

    assert summary in documents.handoff(record)


def test_a_glob_with_many_stars():
    assert not matches("a" * 80, "*a" * 20 + "*b")
    assert matches("src/" + "a" * 80 + "b", "*a" * 20 + "*b")


def test_colour_hides_neither_a_claim_nor_blocked(tmp_path):
    answer = REPORT.format("\x1b[1mcalc.py\x1b[0m") + "\n\x1b[31mSTATUS: BLOCKED\x1b[0m\n"

    report = parse_report(answer, tmp_path)

    assert (report.outcome, report.files_changed) == ("blocked", ["calc.py"])
