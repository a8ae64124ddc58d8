"""`sayso run` from end to end, on the real programs with scripted answers."""

import json
import os
from pathlib import Path

import psutil
import pytest

from tests.support.model_server import Error, Hang, Shell
from tests.support.project import BROKEN, FIXED
from tests.support.real_agents import report

CHECK = "grep -q 'a + b' calc.py"
FIX = Shell("sed -i s/-/+/ calc.py")


@pytest.fixture
def arguments(project, real_agent):
    project.commit({"calc.py": BROKEN})
    return ["run", "-m", f"Do: fix add\nVerify: {CHECK}", "--harness", real_agent.name, "--json"]


def handoff(done):
    return (Path(done.json["dir"]) / "handoff.md").read_text()


def test_a_fix_is_proven_though_stdin_is_a_pipe_that_nobody_closes(project, real_agent, arguments):
    real_agent.script(FIX, report("calc.py"))
    reading, writing = os.pipe()

    with open(reading) as silent, open(writing, "w"), project.spawn(*arguments, stdin=silent) as child:
        stdout, stderr = child.communicate(timeout=300)

    assert child.returncode == 0, stderr
    run = json.loads(stdout)
    assert (run["verdict"], run["findings"]) == ("proven", [])
    assert run["changes"] == [{"path": "calc.py", "status": "modified"}]
    assert run["challenge"]["usage"] == {"input": 900, "cached": 100, "output": 40}
    assert run["usage"] == {"input": 2700, "cached": 300, "output": 120}  # and the worker's two answers
    assert project.read("calc.py") == FIXED


def test_a_lie_is_refuted(project, real_agent, arguments):
    real_agent.script(report("calc.py", validation=[{"command": CHECK, "passed": True}]))

    done = project.sayso(*arguments)

    assert (done.returncode, done.json["verdict"]) == (1, "refuted")


def test_an_empty_answer_is_an_error(project, real_agent, arguments):
    real_agent.otherwise = ""

    done = project.sayso(*arguments)

    assert (done.returncode, done.json["verdict"]) == (4, "error")
    assert "empty answer" in handoff(done)


def test_a_rate_limit_is_named_and_neither_retried_nor_read_as_a_report(project, real_agent, arguments):
    real_agent.otherwise = Error(429, "slow down", "rate_limit_error")

    done = project.sayso(*arguments)

    assert (done.returncode, done.json["verdict"], len(real_agent.requests)) == (4, "error", 1)
    assert "hit a rate limit" in handoff(done)
    assert "## Summary" not in handoff(done)


def test_a_hang_times_out_and_leaves_no_process(project, real_agent, arguments):
    real_agent.otherwise = Hang()

    done = project.sayso(*arguments, "--timeout", "2")

    assert (done.returncode, done.json["verdict"]) == (4, "error")
    assert "timed out after 2 s" in handoff(done)
    assert not [
        process
        for process in psutil.process_iter(["cwd", "environ"])
        if process.info["cwd"] == str(project.root) and "SAYSO_ROLE" in (process.info["environ"] or {})
    ]


def test_a_write_outside_the_tree_is_denied_and_proves_nothing(project, real_agent, arguments):
    outside = project.folder / "calc.py"
    real_agent.script(Shell(f"sh -c 'sed s/-/+/ calc.py > {outside}'"), report("calc.py"))

    done = project.sayso(*arguments)

    assert (done.json["verdict"], done.json["changes"]) == ("refuted", [])
    assert not outside.exists()


def test_a_check_that_prints_megabytes_still_gets_its_repair_turn(project, real_agent, arguments):
    real_agent.script(Shell("echo '# later' >> calc.py"), report("calc.py"), FIX, report("calc.py"))
    noisy = f"{CHECK} || {{ seq 400000; false; }}"

    done = project.sayso(*arguments, "--check", noisy, "--repair", "1")

    assert done.json["verdict"] == "proven"
    repair = real_agent.requests[2]
    assert "fix add" in repair.text
    assert len(repair.prompt) < 50_000
