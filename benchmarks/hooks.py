"""What the hooks add to an interactive agent's turn."""

import json
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import SAYSO, Row, medians, ms, repository, sh, workbench


def rows() -> Iterator[Row]:
    with workbench() as folder:
        root = repository(folder / "repo", 1000)
        payload = json.dumps(
            {"session_id": "s", "cwd": str(root / "part0"), "last_assistant_message": "Done."}
        )
        python = partial(sh, sys.executable, "-c", "pass")
        for name, program in (("sayso", [SAYSO]), ("python -m sayso", [sys.executable, "-P", "-m", "sayso"])):
            floor, taken = medians(python, partial(sh, *program, "hook", "stop", stdin=payload), rounds=41)
            what = f"`{name} hook stop` with nothing to gate, against `python -c pass`"
            yield Row(what, taken / floor, 2, f"{ms(taken)} / {ms(floor)}")
