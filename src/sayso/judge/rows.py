"""One test in its old and new version, and what each did on the old and the new code."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import dirname
from typing import TYPE_CHECKING, Literal, NamedTuple

from sayso.change.diff import Side
from sayso.judge import shapes
from sayso.judge.evidence import RunSpec
from sayso.languages import is_source
from sayso.model.checks import CheckRun, TestResult

if TYPE_CHECKING:
    from sayso.change.split import Split

State = Literal["pass", "fail", "skip", "gone", "unloaded", "unmeasured"]
# The tests' side, then the code's.
Corner = tuple[Side, Side]
BEFORE: Corner = ("old", "old")
OLD_ON_NEW: Corner = ("old", "new")
NEW_ON_OLD: Corner = ("new", "old")
AFTER: Corner = ("new", "new")


class Seen(NamedTuple):
    state: State = "unmeasured"
    cases: tuple[TestResult, ...] = ()
    need: RunSpec | None = None  # the run that showed it

    @property
    def failed(self) -> bool:
        return self.state in ("fail", "unloaded")

    @property
    def failures(self) -> list[TestResult]:
        return [case for case in self.cases if case.outcome in ("fail", "unloaded")]

    def says(self, marks: tuple[str, ...]) -> bool:
        """Whether each of its failures has one of these in its message."""
        failures = self.failures
        return bool(failures) and all(any(mark in case.message[:400] for mark in marks) for case in failures)

    def named(self, outcome: str) -> set[str]:
        return {case.case for case in self.cases if case.outcome == outcome}


def is_stopped(run: CheckRun) -> bool:
    """Where the sandbox denied only some tests, the others have still measured."""
    return bool(run.stopped) and not any(test.outcome == "pass" for test in run.tests)


class Results:
    """One run of a check, by test."""

    def __init__(self, need: RunSpec, run: CheckRun) -> None:
        self.need, self.run = need, run
        self.usable = not is_stopped(run) and not run.wrong_code
        self.groups: dict[str, list[TestResult]] = {}
        self.unloaded: dict[str, TestResult] = {}
        for result in run.tests if self.usable else []:
            if result.name:
                self.groups.setdefault(result.group, []).append(result)
            elif result.outcome in ("unloaded", "fail"):
                self.unloaded[result.path] = result

    @cached_property
    def failing(self) -> list[TestResult]:
        failed = (
            cases[0]
            for cases in self.groups.values()
            if any(c.outcome in ("fail", "unloaded") for c in cases)
        )
        return [*failed, *self.unloaded.values()]

    @cached_property
    def executed(self) -> int:
        return sum(case.outcome != "skip" for cases in self.groups.values() for case in cases)

    def load_failure(self, path: str) -> TestResult | None:
        """The failure of this file, or of a folder or a `conftest.py` above it."""
        while self.unloaded:
            if found := self.unloaded.get(path) or self.unloaded.get(f"{path}/conftest.py".lstrip("/")):
                return found
            if not path.strip("/"):
                break
            path = dirname(path)
        return self.unloaded.get(".")

    def of(self, test: TestResult) -> Seen:
        if not test.runner:
            return self.remainder()
        if cases := self.groups.get(test.group):
            outcomes = {case.outcome for case in cases}
            worst: State = next(each for each in _WORST_FIRST if each in outcomes)
            return Seen(worst, tuple(cases), self.need)
        if failure := self.load_failure(test.path):
            return Seen("unloaded", (failure,), self.need)
        is_whole = self.usable and self.need.only is None and not self.run.timed_out
        return Seen("gone" if is_whole else "unmeasured", (), self.need)

    def remainder(self) -> Seen:
        """The check as one test: whatever in its exit code the named tests do not explain."""
        run = self.run
        state: State = "fail" if run.exit_code or run.timed_out else "pass"
        if (
            not self.usable
            or self.need.only is not None
            or (state == "fail" and self.failing and not run.timed_out)
        ):
            state = "unmeasured"
        elif state == "fail" and run.runners and not (run.tests or run.unfinished or run.timed_out):
            state = "gone"  # the runner found no tests
        return Seen(state, (), self.need)


_WORST_FIRST: tuple[State, ...] = ("fail", "unloaded", "pass", "skip")


def whole_check(command: str) -> TestResult:
    return TestResult(id=command, runner="", path="", name=command, outcome="pass")


@dataclass(eq=False)
class Row:
    split: Split
    old: TestResult | None
    new: TestResult | None
    cells: dict[Corner, Seen] = field(default_factory=dict)

    def __getitem__(self, corner: Corner) -> Seen:
        return self.cells.get(corner) or Seen("unmeasured" if self.version(corner[0]) else "gone")

    def version(self, side: Side) -> TestResult | None:
        return self.old if side == "old" else self.new

    @property
    def test(self) -> TestResult:
        test = self.new or self.old
        assert test
        return test

    @property
    def is_whole_check(self) -> bool:
        return not self.test.runner

    @property
    def fails_before_passes_after(self) -> bool:
        """Its new version fails on the old code and passes on the new."""
        return self[NEW_ON_OLD].state == "fail" and self[AFTER].state == "pass"

    @property
    def name(self) -> str:
        return f"`{self.test.name}`" if self.is_whole_check else self.test.name or self.test.path

    @cached_property
    def old_shape(self) -> shapes.Shape | None:
        return self._shape("old")

    @cached_property
    def new_shape(self) -> shapes.Shape | None:
        return self._shape("new")

    @property
    def names(self) -> set[str]:
        """The names that it uses."""
        shape = self.new_shape or self.old_shape
        commands = " ".join(self.split.reach.words) if self.is_whole_check else ""
        return {*(shape.names if shape else ()), *re.findall(r"\w+", commands)}

    def _shape(self, side: Side) -> shapes.Shape | None:
        if (test := self.version(side)) is None:
            return None
        if not self.is_whole_check:
            return shapes.shape_of(self.split.source(side, test.path), test)
        scripts = [path for path in self.split.tests or self.split.scripts if is_source(path)]
        source = self.split.source(side, scripts[0]) if len(scripts) == 1 else None
        return shapes.whole_file(source) if source else None
