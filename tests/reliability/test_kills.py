"""kill -9 at the worst moments."""

import signal
import subprocess
import sys

import psutil
import pytest

import sayso
from tests.support.project import BROKEN, eventually

# The command line, which dies just before it puts the named file in place.
DYING = """
import os, pathlib, sys
from sayso.cli.main import main
move = pathlib.Path.replace
pathlib.Path.replace = lambda new, to: os.kill(os.getpid(), 9) if to.name == sys.argv[1] else move(new, to)
main(sys.argv[2:])
"""


def killed_writing(name, *arguments):
    done = subprocess.run([sys.executable, "-c", DYING, name, *map(str, arguments)], stdin=subprocess.DEVNULL)
    assert done.returncode == -signal.SIGKILL


def test_a_script_that_only_polls_sees_a_killed_run_fail(fixing, monkeypatch):
    handoff, status = fixing.outputs
    temp, pid = fixing.folder / "temp", fixing.folder / "pid"
    temp.mkdir()
    monkeypatch.setenv("TMPDIR", str(temp))
    fixing.agent((f"{fixing.edit}; echo $$ > {pid}; exec sleep 300", ""))
    with fixing.spawn("run", "-m", "Fix add", handoff, status) as child:
        agent = psutil.Process(int(eventually(lambda: pid.exists() and pid.read_text())))
        child.kill()

    assert "killed" in eventually(lambda: "State: failed" in (text := status.read_text()) and text)
    assert not agent.is_running() or agent.status() == psutil.STATUS_ZOMBIE
    assert not list(temp.iterdir())
    sayso.undo("last", everything=True)
    assert fixing.git("status", "--short") == ""


def test_a_draft_beside_the_status_is_removed(fixing):
    killed_writing("handoff.md", "run", "-m", "Fix add", *fixing.outputs)

    assert sayso.show().verdict == "unproven"
    assert sorted(fixing.outputs[0].parent.iterdir()) == list(fixing.outputs)


@pytest.mark.parametrize("ignored", ["", "*.tmp"])
def test_the_same_command_finishes_a_killed_undo(fixing, ignored):
    fixing.commit({".gitignore": ignored})
    sayso.run(message="Fix add")
    killed_writing("old.txt", "undo", "last")

    sayso.undo("last")

    assert fixing.read("calc.py") == BROKEN
    assert fixing.git("status", "--short", "--ignored") == ""
