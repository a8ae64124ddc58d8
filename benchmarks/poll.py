"""What an idle GitHub poll costs, and finding a Codex conversation in a large store."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import sayso
from benchmarks.measure import Row, medians, ms, workbench
from sayso.harnesses.codex import hosting as codex
from tests.support.github_server import TOKEN, GitHubServer
from tests.support.loop import FIX, Loop, ticked
from tests.support.project import Project
from tests.support.rollouts import write_rollout

ISSUES, PULLS, ROLLOUTS = 20, 5, 10_000


def rows() -> Iterator[Row]:
    with workbench() as folder:
        yield from _idle_poll(folder)
        yield _rollouts(folder)


def _idle_poll(folder: Path) -> Iterator[Row]:
    """Every issue is an item at a gate, and five of them have their pull request open."""
    ours = {
        "GITHUB_TOKEN": TOKEN,
        "XDG_CONFIG_HOME": str(folder),
        "SAYSO_CONFIG": str(folder / "sayso/config.yaml"),
    }
    with patch.dict(os.environ, ours), GitHubServer() as github:
        project = Project(folder)
        project.git("config", "user.name", "Bench")
        project.git("config", "user.email", "bench@example.invalid")
        Loop(project, github).agents(FIX)
        for _ in range(ISSUES):
            github.open_issue()
        sayso.loop_once(cwd=project.root)
        for checklist in github.ours()[:PULLS]:
            github.edit(checklist, ticked(checklist["body"], ["implementation"]))
            github.say(checklist["on"], "/sayso execute")
        for _ in range(2):
            sayso.loop_once(cwd=project.root)
        assert len(github.pulls) == PULLS
        github.calls.clear()
        started = time.perf_counter()
        sayso.loop_once(cwd=project.root)
        detail = f"{ISSUES} issues, {PULLS} pull requests, {ms(time.perf_counter() - started)}"
        counted = sum(call.status != 304 for call in github.calls)
        yield Row("idle GitHub poll, calls that count against the rate limit", counted, 0, detail, unit="")
        yield Row("idle GitHub poll, calls in all", len(github.calls), 3, detail, unit="")


def _rollouts(folder: Path) -> Row:
    """The large store holds a year of older conversations; both hold the same 30 of today."""
    small, large, now = folder / "small", folder / "large", time.time()
    for number in range(ROLLOUTS - 30):
        write_rollout(large, "older", folder, written=now - 86400 * (2 + number % 365))
    for home in (small, large):
        for number in range(30):
            write_rollout(home, f"marker-{number}.", folder)

    def find(home: Path) -> None:
        with patch.dict(os.environ, CODEX_HOME=str(home)):
            assert codex.find("marker-7.", folder, now)

    few, many = medians(lambda: find(small), lambda: find(large), rounds=31)
    return Row(f"finding a conversation among {ROLLOUTS:,} rollouts, against 30", many / few, 1.5, ms(many))
