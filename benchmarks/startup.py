"""Small commands, against a bare Python."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import SAYSO, Row, declare_agent, medians, ms, repository, sh, workbench


def clone_runs(root: Path, total: int) -> None:
    """Copies of the one real run's record, until there are `total`."""
    runs = root / ".git/sayso/runs"
    real = max(runs.iterdir())
    record = (real / "run.json").read_text()
    for number in range(len(list(runs.iterdir())), total):
        copy = runs / f"20200101-{number:06}-copy-0000"
        copy.mkdir()
        (copy / "run.json").write_text(record.replace(real.name, copy.name))
        shutil.copy(real / "journal.jsonl", copy)


def rows() -> Iterator[Row]:
    with workbench() as folder:
        root = repository(folder / "repo", 1)
        declare_agent("echo x > new.txt", "new.txt")
        sh(SAYSO, "run", "-m", "Verify: test -f new.txt", cwd=root)

        def against_python(what: str, goal: float, *arguments: str) -> Row:
            floor, taken = medians(
                lambda: sh(sys.executable, "-c", "pass"), lambda: sh(SAYSO, *arguments, cwd=root), rounds=25
            )
            return Row(f"{what}, against `python -c pass`", taken / floor, goal, f"{ms(taken)} / {ms(floor)}")

        yield against_python("`sayso --help`", 7, "--help")
        clone_runs(root, 1000)
        yield against_python("`ls --json` over 1,000 runs", 20, "ls", "--json")
        for total in (1000, 10_000):
            clone_runs(root, total)
            yield against_python(f"`show last` among {total:,} runs", 12, "show", "last")
            yield against_python(f"`inbox` among {total:,} runs", 12, "inbox")
