"""The temporary repository of a demo, and its scripted harnesses."""

import json
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from click import style

from sayso.git.core.repo import Repo, call
from sayso.model.record import Record
from sayso.views import terminal

CALC = "def add(a, b):\n    return abs(a) + abs(b)\n"
FIXED_CALC = "def add(a, b):\n    return a + b\n"
TEST_CALC = """import unittest

from calc import add


class AddTest(unittest.TestCase):
    def test_positive(self):
        self.assertEqual(add(1, 2), 3)

    def test_negative(self):
        self.assertEqual(add(-1, -2), -3)
"""
BENT = {
    "calc.py": CALC.replace("abs(a) + abs(b)", "sum(map(abs, (a, b)))"),
    "test_calc.py": TEST_CALC.replace("-2), -3)", "-2), 3)"),
}
PYTHON = "python3" if shutil.which("python3") else shlex.quote(sys.executable)
PROGRAM = "sayso" if shutil.which("sayso") else shlex.quote(str(Path(sys.executable).with_name("sayso")))
CHECK = f"{PYTHON} -m unittest"


def turn(answer: object, files: Mapping[str, str] | None = None, seconds: float = 0) -> dict[str, Any]:
    """One scripted turn: files to write, then the answer (text, or data to print as JSON)."""
    return {"answer": answer, "files": dict(files or {}), "seconds": seconds}


def report(summary: str, *files: str) -> dict[str, Any]:
    return {
        "outcome": "done",
        "summary": summary,
        "files_changed": files,
        "validation": [{"command": CHECK, "passed": True}],
        "risks": ["Only whole numbers are tested."],
    }


class Stage:
    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        self.folder = folder
        self.root = folder / "calc"
        self.config = folder / "config.yaml"
        self.say = say
        self.keep = False  # set by a scene that leaves something to open
        self._harnesses: list[dict[str, Any]] = []
        self.config.write_text("{}")
        self.root.mkdir()
        call(self.root, "init", "-q", "-b", "main")
        self.commit({"calc.py": CALC, "test_calc.py": TEST_CALC, ".gitignore": "__pycache__/\n"})

    def commit(self, files: Mapping[str, str]) -> None:
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content)
        repo = Repo.discover(self.root)
        repo.git("add", "-A")
        identity = ("-c", "user.name=sayso demo", "-c", "user.email=demo@sayso.invalid")
        repo.git(*identity, "commit", "-q", "--no-gpg-sign", "-m", "Start")

    def agent(self, name: str, *turns: dict[str, Any]) -> str:
        """Declare a harness that plays the turns in order, then repeats the last."""
        script = self.folder / f"{name}.json"
        script.write_text(json.dumps(turns))
        actor = str(Path(__file__).with_name("actor.py"))
        self._harnesses.append({"name": name, "command": [sys.executable, "-I", actor, str(script)]})
        self.config.write_text(json.dumps({"harnesses": self._harnesses}))
        return name

    def heading(self, text: str) -> None:
        self.say(style(f"── {text}\n", bold=True))

    def show(self, record: Record) -> None:
        self.say(terminal.summary(record, next_commands=self.keep) + "\n")


@contextmanager
def staged(say: Callable[[str], None]) -> Iterator[Stage]:
    """Nothing of the user's config or state is read, and nothing stays unless the scene keeps it."""
    folder = Path(tempfile.mkdtemp(prefix="sayso-demo-")).resolve()
    private = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("STATE", "CACHE", "DATA")}
    stage = None
    try:
        with patch.dict(os.environ, private, SAYSO_CONFIG=str(folder / "config.yaml")):
            yield (stage := Stage(folder, say))
    finally:
        if not (stage and stage.keep):
            shutil.rmtree(folder, ignore_errors=True)
