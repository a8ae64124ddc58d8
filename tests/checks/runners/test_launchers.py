"""The hooks reach a runner however the check starts it."""

import sys

import pytest

from tests.support.tools import need

PROJECT = {
    "src/calc.py": "ONE = 1\n",
    "test_one.py": """
        import sys, unittest
        sys.path.append("src")
        import calc

        class One(unittest.TestCase):
            def test_one(self):
                self.assertEqual(calc.ONE, 1)
        """,
    "Makefile": f"export PYTHONPATH := $(CURDIR)/src\ntest:\n\t{sys.executable} -m unittest\n",
    "tox.ini": "[testenv]\nskip_install = true\ncommands = python -m unittest\n",
    "pyproject.toml": "[project]\nname = 'calc'\nversion = '1'\n",
    "scripts/test.py": """
        import subprocess, sys
        sys.exit(subprocess.call([sys.executable, "-m", "unittest"], env={}))
        """,
}


@pytest.mark.parametrize(
    "command",
    [
        "make test",
        "python scripts/test.py",
        "VIRTUALENV_NO_SEED=1 tox -e py --no-list-dependencies",
        "PYTHONPATH=src uv run --offline --no-sync python -m unittest",
        "PYTHONPATH=$(echo src) python -m unittest",
        f"PYTHONPATH=src {sys.executable} -m unittest",
        f"PYTHONPATH=/elsewhere:src {sys.executable} -m unittest",
        f"PYTHONPATH=absent {sys.executable} -m unittest",
    ],
)
def test_results_come_through(tree, command):
    need("make")
    tree.write({name: text for name, text in PROJECT.items() if name != "Makefile" or "make" in command})
    ran = tree.check(command)
    assert (ran.code, ran.outcomes) == (0, {"test_one.py::One::test_one": "pass"})
    assert not (tree.root / "src/sitecustomize").is_symlink() and not list(tree.temp.iterdir())
    assert not (tree.root / "absent").exists()


def test_the_projects_own_sitecustomize_still_runs(tree):
    tree.write({**PROJECT, "src/sitecustomize.py": "print('customized')\n"})
    ran = tree.check("PYTHONPATH=src python -m unittest")
    assert "customized" in ran.log and len(ran.seen.tests) == 1


def test_a_command_without_a_runner_reports_nothing(tree):
    ran = tree.check("python -c 'import unittest.mock' && pytest --version && exit 3", canary=True)
    assert (ran.code, ran.seen.runners, ran.seen.canary) == (3, [], None)


def test_junk_among_the_events_is_passed_over(tree):
    tree.write(PROJECT)
    junk = 'cd "${PYTHONPATH%%:*}/../events"; mkfifo pipe; ln -s /dev/zero zero; echo \'{"event":\' > cut'
    assert len(tree.check(f"python -m unittest; {junk}").seen.tests) == 1
