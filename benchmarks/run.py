"""A whole `sayso run` around an instant agent and check, and its memory under a flood of output."""

import json
import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import SAYSO, Row, declare_agent, medians, ms, repository, sh, workbench

TASK = "Verify: test -f new.txt"
FLOOD = (
    "yes 'a line of output that goes on for a while, as a noisy build would print it' | head -c 1000000000"
)
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run_in(root: Path) -> None:
    (root / "new.txt").unlink(missing_ok=True)
    sh(SAYSO, "run", "-m", TASK, cwd=root)


def peak_megabytes(root: Path, *arguments: str) -> float:
    (root / "new.txt").unlink(missing_ok=True)
    peak = int(sh(sys.executable, "-c", PEAK, SAYSO, "run", *arguments, cwd=root))
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def rows() -> Iterator[Row]:
    with workbench() as folder:
        declare_agent("echo x > new.txt", "new.txt")
        tiny = repository(folder / "tiny", 1)
        for files in (20_000, 100_000):
            root = repository(folder / str(files), files)
            status, small, large = medians(
                partial(sh, "git", "status", cwd=root), partial(run_in, tiny), partial(run_in, root), rounds=7
            )
            what = f"a whole `run` at {files:,} files, beyond one at a single file, against `git status`"
            yield Row(what, (large - small) / status, 7, f"({ms(large)} − {ms(small)}) / {ms(status)}")

        peak = peak_megabytes(tiny, "-m", f"Verify: test -f new.txt && {FLOOD}")
        yield Row("memory with a 1 GB check log", peak, 150, unit=" MB")
        yield Row("memory with a 1 GB event stream", _peak_with_events(folder, tiny), 150, unit=" MB")


def _peak_with_events(folder: Path, root: Path) -> float:
    """A stand-in for `claude` that floods its event stream before it answers."""
    answer = {
        "outcome": "done",
        "summary": "",
        "files_changed": ["new.txt"],
        "validation": [],
        "risks": ["Some."],
    }
    result = {"type": "result", "is_error": False, "result": "", "structured_output": answer, "usage": {}}
    event = json.dumps({"type": "assistant", "message": {"content": [{"type": "text", "text": "x" * 2000}]}})
    program = folder / "bin" / "claude"
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\ncase "$*" in *stream-json*) ;; *) exit 0;; esac\ncat >/dev/null; echo x > new.txt\n'
        f"yes '{event}' | head -n 500000\necho '{json.dumps(result)}'\n"
    )
    program.chmod(0o755)
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
    Path(os.environ["SAYSO_CONFIG"]).write_text("harnesses: [claude]")
    return peak_megabytes(root, "-m", TASK)
