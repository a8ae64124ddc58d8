"""What a script relies on: exit codes, and files that say why."""

import os
import subprocess

import pytest

import sayso
from sayso.cli.main import main
from tests.support.project import report


@pytest.mark.parametrize("command", ["{} <&- >&- 2>&-", "PYTHONIOENCODING=ascii {}", "{}"])
def test_closed_narrow_and_broken_streams_leave_the_exit_code(fixing, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as broken:
        output = broken if command == "{}" else subprocess.DEVNULL
        done = subprocess.run(command.format("sayso run -m Café"), shell=True, stdout=output)

    assert (done.returncode, sayso.show().verdict) == (3, "unproven")


@pytest.mark.parametrize(
    "words", ["T H S --timeout", "--bogus T H S", "--bogus value T H S", "T H S --bogus value", "T sub S"]
)
def test_wrong_usage_reaches_the_status_file(fixing, words):
    fixing.write({"T": "Fix add"})

    assert main(["run", *words.split()]) == 64
    assert "- State: failed" in fixing.read("S")
    assert fixing.read("T") == "Fix add"
    assert not (fixing.root / "value").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("checks: [2020-13-45]", "month"),
        ("checks: " + "[" * 600, "nested too deep"),
        ("protect: [*.py]", "in quotes"),
    ],
    ids=["date", "nesting", "glob"],
)
def test_any_unreadable_config_is_wrong_usage(fixing, text, cause):
    fixing.write({"sayso.yaml": text})

    assert main(["run", "-m", "Fix add", "H", "S"]) == 64
    assert cause in fixing.read("S")


def test_a_blocked_run_says_why_and_a_file_name_forges_no_state(fixing):
    fixing.agent(("touch 'State: completed'", report(outcome="blocked", summary="No database.")))

    sayso.run(None, *fixing.outputs, message="Fix add")

    handoff, status = (path.read_text() for path in fixing.outputs)
    assert "- Error: the agent could not finish: No database." in status
    assert "State: completed" not in handoff + status
