"""What a review's later rounds send, and what containment adds to a turn."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import SAYSO, Row, medians, ms, repository, sh, workbench

PLAN = "".join(
    f"{number}. Change part {number} so that it reads its settings once.\n" for number in range(1900)
)
PLACE = {"path": "part0/file0.txt", "line": 1, "quote": "line 0"}
ROUNDS = 3


def declare_reviewers(folder: Path) -> None:
    """The critic always objects, and the validator always gives the plan with one line changed."""
    answers = {
        "critic": {
            "verdict": "NEEDS REVISION",
            "findings": [{"severity": "low", "claim": "Wrong.", **PLACE}],
        },
        "validator": {
            "rulings": [{"id": "F1", "ruling": "CONFIRMED", **PLACE}],
            "missed": [],
            "plan": PLAN.replace("part 900 ", "part nine hundred "),
        },
    }
    for role, answer in answers.items():
        (folder / role).write_text(json.dumps(answer))
    harnesses = [
        {"name": role, "command": ["sh", "-c", f"cat >/dev/null; cat '{folder / role}'"]} for role in answers
    ]
    Path(os.environ["SAYSO_CONFIG"]).write_text(
        json.dumps({"harnesses": harnesses, "review": {r: r for r in answers}})
    )


def review_in(root: Path) -> Path:
    (plan := root.with_name("plan.md")).write_text(PLAN)
    return Path(
        json.loads(sh(SAYSO, "review", "plan", plan, "--max", ROUNDS, "--json", cwd=root, ok=[1]))["dir"]
    )


def rows() -> Iterator[Row]:
    with workbench() as folder:
        declare_reviewers(folder)
        tiny, root = repository(folder / "tiny", 1), repository(folder / "large", 20_000)
        sent = sum(path.stat().st_size for path in review_in(tiny).glob("round-2/*/prompt.md"))
        what = "both prompts of a second round, against a 100 KB plan with a small edit"
        yield Row(what, 100 * sent / len(PLAN), 10, f"{sent:,} / {len(PLAN):,} bytes", unit="%")

        status, small, large = medians(
            partial(sh, "git", "status", cwd=root),
            partial(review_in, tiny),
            partial(review_in, root),
            rounds=5,
        )
        added = (large - small) / (2 * ROUNDS)
        what = "a review turn at 20,000 files, beyond one at a single file, against `git status`"
        yield Row(
            what, added / status, 3, f"{ms(added)} / {ms(status)}; a whole turn {ms(large / (2 * ROUNDS))}"
        )
