"""The list page, with few runs and with many."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import httpx

from benchmarks.measure import SAYSO, Row, declare_agent, medians, ms, repository, sh, workbench
from benchmarks.startup import clone_runs

TOTALS = (50, 5000, 10_000)


def rows() -> Iterator[Row]:
    with workbench() as folder, ExitStack() as held:
        declare_agent("echo x > new.txt", "new.txt")
        requests = []
        for total in TOTALS:
            root = repository(folder / str(total), 1)
            sh(SAYSO, "run", "-m", "Verify: test -f new.txt", cwd=root)
            clone_runs(root, total)
            server = held.enter_context(
                subprocess.Popen([SAYSO, "ui"], cwd=root, stdout=subprocess.PIPE, text=True)
            )
            held.callback(server.terminate)
            client = held.enter_context(httpx.Client(trust_env=False, follow_redirects=True))
            requests.append(
                partial(client.get, client.get(server.stdout.readline().strip()).raise_for_status().url)
            )
        few, *many = medians(*requests, rounds=40)
        for total, taken in zip(TOTALS[1:], many, strict=True):
            yield Row(
                f"the list page with {total:,} runs, against 50", taken / few, 1.5, f"{ms(taken)} / {ms(few)}"
            )
