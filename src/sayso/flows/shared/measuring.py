"""Taking the measurements that the judge asks for."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from sayso.change.diff import Diff
from sayso.checks.executor import CheckExecutor
from sayso.checks.runners import Plan
from sayso.git.core import diffs, trees
from sayso.git.core.repo import Repo
from sayso.judge import verdict
from sayso.judge.evidence import Check, Evidence, Judgement, RunSpec
from sayso.model.checks import CheckRun
from sayso.model.errors import RunError
from sayso.model.snapshot import Change

CHECK_TIMEOUT = 1800.0
_PATIENCE = 3  # times what the check took on the starting tree
_CROSS_GRACE, _CROSS_PATIENCE = 60.0, 5  # seconds, and times what it took on the final tree
_TEST_GRACE = 5.0  # seconds for one new test on the old code, beyond twice the whole check
_MOST_ROUNDS = 60
_SIDE_BY_SIDE = 4

# Takes a measurement and keeps it, given its name and a function from the log's place to the result.
Keeper = Callable[[str, Callable[[Path], CheckRun]], CheckRun]


def starting_steps(tree: str) -> str:
    """Named after the tree, so that a run which gets a new starting point replays nothing stale."""
    return f"before-{tree[:8]}"


class GitTree:
    """A snapshot as the judge reads it. The files in `likely` come in one call, when the first is wanted."""

    def __init__(self, repo: Repo, tree: str, likely: Iterable[str] = ()) -> None:
        self.repo, self.id = repo, tree
        self._likely = set(likely)
        self._contents: dict[str, str | None] = {}
        self._found: dict[str, list[str]] = {}

    def text(self, path: str) -> str | None:
        if path not in self._contents:
            wanted = sorted(self._likely if path in self._likely else [path])
            read = trees.read(self.repo, self.id, wanted)
            self._contents |= {p: os.fsdecode(read[p]) if p in read else None for p in wanted}
        return self._contents[path]

    def grep(self, text: str) -> list[str]:
        if text not in self._found:
            self._found[text] = trees.grep(self.repo, self.id, text)
        return self._found[text]


def diff_of(repo: Repo, old: str, new: str, files: list[Change]) -> Diff:
    paths = [change.path for change in files]
    read_hunks = partial(diffs.hunks, repo, old, new)
    return Diff(GitTree(repo, old, paths), GitTree(repo, new, paths), files, read_hunks)


class CheckScheduler:
    """Runs checks on the two trees and on mixes of them, each measurement once."""

    def __init__(
        self, repo: Repo, executor: CheckExecutor, old: str, timeout: float | None, keep: Keeper
    ) -> None:
        self.deadline: float | None = None  # on the monotonic clock
        self._repo, self._executor, self._old, self._timeout, self._keep = repo, executor, old, timeout, keep
        self._start_name = starting_steps(old)
        # Only bubblewrap gives each check a loopback and a /tmp of its own.
        apart = executor.confinement == "bubblewrap" and not executor.exclusive
        self._pool = ThreadPoolExecutor(min(_SIDE_BY_SIDE, os.cpu_count() or 1) if apart else 1)
        self._taken: dict[str, Future[CheckRun]] = {}
        self._final_seconds: dict[int, float] = {}  # what each check took on the final tree
        self._lock = threading.Lock()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def baseline(self, evidence: Evidence) -> None:
        """Measure all that needs only the starting tree."""
        while needs := verdict.baseline(evidence):
            self._take(self._start_name, self._old, evidence, needs)

    def decide(self, name: str, new: str, evidence: Evidence) -> Judgement:
        with self._lock:
            done = {
                step: future
                for step, future in self._taken.items()
                if future.done() and not future.exception()
            }
        start = f"{self._start_name}/"
        evidence.runs |= {s.removeprefix(start): done[s].result() for s in done if s.startswith(start)}
        for _ in range(_MOST_ROUNDS):
            outcome = verdict.judge(evidence)
            if isinstance(outcome, Judgement):
                return outcome
            self._take(name, new, evidence, outcome)
        raise RunError(f"the judge reached no verdict in {_MOST_ROUNDS} rounds of measurements")

    def _take(self, name: str, new: str, evidence: Evidence, needs: list[RunSpec]) -> None:
        futures = {need.name: self._start(name, new, evidence.checks[need.check], need) for need in needs}
        evidence.runs |= {each: future.result() for each, future in futures.items()}
        for need in (each for each in needs if each.main and each.code == "new"):
            self._final_seconds[need.check] = evidence.runs[need.name].seconds

    def _start(self, name: str, new: str, check: Check, need: RunSpec) -> Future[CheckRun]:
        # What depends on the starting tree alone serves every judgement of the run.
        step = f"{self._start_name if need.code == 'old' and not need.crossed else name}/{need.name}"
        with self._lock:
            if step not in self._taken:
                self._taken[step] = self._pool.submit(
                    self._keep, step, lambda log: self._run(check, need, new, log)
                )
            return self._taken[step]

    def _run(self, check: Check, need: RunSpec, new: str, log: Path) -> CheckRun:
        limit = self._limit(need)
        final = self._final_seconds.get(need.check, limit)
        if need.crossed:  # a test of a hang may well hang on the other side's code
            limit = min(limit, _CROSS_GRACE + _CROSS_PATIENCE * final)
        if self.deadline is not None:
            limit = min(limit, self.deadline - time.monotonic())
            if limit <= 0:
                return CheckRun(command=check.command, exit_code=1, timed_out=True)
        tree, other = (self._old, new) if need.code == "old" else (new, self._old)
        if need.crossed:
            written = {path: os.fsencode(text) for path, text in need.write}
            tree = trees.compose(self._repo, tree, take=(other, need.take), write=written)
        patience = _TEST_GRACE + 2 * final if need.crossed and need.code == "old" else None
        plan = Plan(only=need.only, canary=need.main, patience=patience)
        return self._executor.run(
            check.command, tree, log=log, timeout=limit, plan=plan, without=need.without
        )

    def _limit(self, need: RunSpec) -> float:
        if self._timeout is not None:
            return self._timeout
        first = self._taken.get(f"{self._start_name}/{RunSpec(check=need.check, code='old').name}")
        if first is None or not first.done() or first.result().timed_out:
            return CHECK_TIMEOUT
        return max(CHECK_TIMEOUT, _PATIENCE * first.result().seconds)
