import os
import textwrap
from typing import NamedTuple

import pytest

from sayso import process
from sayso.checks.runners import Plan, observe
from sayso.model.checks import Observed


class Ran(NamedTuple):
    code: int
    log: str
    seen: Observed

    @property
    def outcomes(self):
        return {test.id.partition(":")[2]: test.outcome for test in self.seen.tests}

    def test(self, name, case=""):
        (found,) = (test for test in self.seen.tests if (test.name, test.case) == (name, case))
        return found


class Tree:
    def __init__(self, folder):
        self.root = folder / "my project"
        self.temp = folder / "temp files"
        self.root.mkdir()
        self.temp.mkdir()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(textwrap.dedent(text).lstrip("\n"))

    def check(self, command, timeout=300, **plan):
        log = bytearray()
        outer = ("PYTEST_ADDOPTS", "PYTEST_CURRENT_TEST", "PYTEST_PLUGINS", "PYTEST_VERSION", "PYTEST_XDIST_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(outer)}
        env["npm_config_update_notifier"] = "false"
        with observe(command, self.root, self.root, self.temp, env, Plan(**plan)) as observation:
            ended = process.stream(
                ["sh", "-c", command],
                cwd=self.root,
                env=observation.env,
                timeout=timeout,
                stdout=lambda chunk: (log.extend(chunk), observation.feed(chunk)),
            )
            ran = Ran(ended.code, log.decode(errors="replace"), observation.results(failed=bool(ended.code)))
        print(ran.log)
        return ran


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)
