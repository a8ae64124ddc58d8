import sys
from itertools import count

import pytest

from sayso import harnesses
from sayso.model.agent import Agent
from sayso.model.config import Config
from tests.support.project import BROKEN


@pytest.fixture
def repo(project):
    project.commit({"calc.py": BROKEN}, "Add calc")
    return project.repo


@pytest.fixture
def take(repo, tmp_path):
    """Takes a turn of an Agent, or of a real agent with these steps as its script."""
    numbers = count(1)

    def take(agent, *steps, choice=None, **request):
        if not isinstance(agent, Agent):
            agent.script(*steps)
            agent = harnesses.choose(Config(), agent.name, **{"timeout": 120, **(choice or {})})
        take.folder = tmp_path / f"turn-{next(numbers)}"
        plain = {"prompt": "Fix add.", "role": "worker", "access": "write", "repo": repo}
        return harnesses.take_turn(agent, harnesses.TurnRequest(**plain | request, folder=take.folder))

    return take


@pytest.fixture
def script():
    """Makes a `command` harness of some Python."""

    def script(source, **choices):
        command = [sys.executable, "-S", "-c", f"import os, sys\n{source}"]
        return Agent(name="mine", program="command", command=command, **choices)

    return script
