"""What every benchmark shares: timing, and repositories of a given size."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

SAYSO = str(Path(sys.executable).with_name("sayso"))


class Row(NamedTuple):
    what: str
    ratio: float
    goal: float  # the most that the ratio may be
    detail: str = ""
    unit: str = "×"


def sh(*argv: object, cwd: Path | None = None, ok: Sequence[int] = (0,), stdin: str = "") -> str:
    done = subprocess.run([*map(str, argv)], cwd=cwd, input=stdin, capture_output=True, text=True)
    if done.returncode not in ok:
        raise RuntimeError(f"{argv} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def medians(*actions: Callable[[], object], rounds: int = 9) -> list[float]:
    """Each action's median seconds. They take turns after one warm-up, so that noise falls on all alike."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, taken in zip(actions, times, strict=True):
            start = time.perf_counter()
            action()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


@contextmanager
def workbench() -> Iterator[Path]:
    """A temporary folder that holds all of sayso's config and state for the block."""
    folder = Path(tempfile.mkdtemp(prefix="sayso-bench-")).resolve()
    (folder / "config.yaml").write_text("{}")
    private = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("STATE", "CACHE", "DATA")}
    try:
        with patch.dict(os.environ, private, SAYSO_CONFIG=str(folder / "config.yaml")):
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def repository(root: Path, files: int) -> Path:
    """A committed repository of that many small files, a hundred to a folder."""
    for number in range(files):
        path = root / f"part{number // 100}" / f"file{number}.txt"
        if number % 100 == 0:
            path.parent.mkdir(parents=True)
        path.write_text(f"line {number}\n" * 20)
    sh("git", "init", "-q", "-b", "main", cwd=root)
    commit(root)
    time.sleep(1.1)  # git rereads files that are as young as its index
    sh("git", "status", cwd=root)
    return root


def commit(root: Path) -> None:
    sh("git", "add", "-A", cwd=root)
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0")
    sh("git", *identity, "commit", "-q", "-m", "Start", cwd=root)


def declare_agent(script: str, *files: str) -> None:
    """Make the default harness a shell script that then reports those files."""
    answer = {
        "outcome": "done",
        "summary": "Done.",
        "files_changed": files,
        "validation": [],
        "risks": ["Some."],
    }
    command = ["sh", "-c", f"cat >/dev/null; {script}; echo '{json.dumps(answer)}'"]
    Path(os.environ["SAYSO_CONFIG"]).write_text(
        json.dumps({"harnesses": [{"name": "instant", "command": command}]})
    )
