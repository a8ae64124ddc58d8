"""What the judge is given, and how it asks for more."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from sayso.change.diff import Diff, Side, Tree
from sayso.digests import digest
from sayso.model.agent import Report
from sayso.model.checks import CheckRun, TestResult
from sayso.model.snapshot import Change, Disturbance
from sayso.model.task import Task
from sayso.model.verdict import CheckSummary, Finding, TestRow, Verdict

T = TypeVar("T")


class Check(Struct, frozen=True):
    command: str
    source: Literal["declared", "hidden", "config", "found"] = "declared"

    @property
    def declared(self) -> bool:
        return self.source in ("declared", "hidden")


class Circumstances(Struct, kw_only=True):
    """What happened around the change, which no snapshot holds."""

    watched: bool = False  # the starting snapshot was taken before the work began
    disturbances: list[Disturbance] = []
    tampered: list[str] = []  # sayso's own files
    ignored: list[str] = []  # ignored paths that were written
    commands: list[str] | None = None  # from the agent's event stream
    own: list[str] = []  # paths in the tree that sayso writes, or was handed


class RunSpec(Struct, kw_only=True, frozen=True):
    """One run of one check. Its tree is `code`, with `take` as the other side has it, then `write`."""

    check: int
    code: Side
    take: tuple[str, ...] = ()
    write: tuple[tuple[str, str], ...] = ()
    only: tuple[TestResult, ...] | None = None
    without: tuple[str, ...] = ()  # ignored paths to hide
    repeat: int = 0

    @property
    def crossed(self) -> bool:
        return bool(self.take or self.write)

    @property
    def main(self) -> bool:
        return self == RunSpec(check=self.check, code=self.code)

    @property
    def name(self) -> str:
        start = f"check-{self.check + 1}-{self.code}-code"
        if self.main:
            return start
        chosen = self.only and [test.group for test in self.only]
        mark = digest(ascii((msgspec.structs.replace(self, only=None), chosen)), 8)
        return f"{start}-{'crossed' if self.crossed else 'again'}-{mark}"


class Missing(Exception):
    """Unwinds the rules until these measurements are in the evidence."""

    def __init__(self, needs: Iterable[RunSpec]) -> None:
        self.needs = list({need.name: need for need in needs}.values())


@dataclass(kw_only=True)
class Evidence:
    task: Task
    checks: list[Check]
    diff: Diff
    protect: list[str] = field(default_factory=list)
    report: Report | None = None
    circumstances: Circumstances = field(default_factory=Circumstances)
    confined: bool = True
    hurried: bool = False  # a time budget: suites run only the tests near the change
    runs: dict[str, CheckRun] = field(default_factory=dict)

    @property
    def old(self) -> Tree:
        return self.diff.old

    @property
    def new(self) -> Tree:
        return self.diff.new

    @property
    def changes(self) -> list[Change]:
        return self.diff.files

    def tree(self, side: Side) -> Tree:
        return self.old if side == "old" else self.new

    def measure(self, *needs: RunSpec) -> list[CheckRun]:
        names = [need.name for need in needs]
        if lacking := [need for need, name in zip(needs, names, strict=True) if name not in self.runs]:
            raise Missing(lacking)
        return [self.runs[name] for name in names]


def together(parts: Iterable[Callable[[], T]]) -> list[T]:
    """Every part's result, or all that they still need at once, so that it can be measured side by side."""
    results: list[T] = []
    needs: list[RunSpec] = []
    for part in parts:
        try:
            results.append(part())
        except Missing as missing:
            needs += missing.needs
    if needs:
        raise Missing(needs)
    return results


class Judgement(Struct, kw_only=True):
    verdict: Verdict
    findings: list[Finding] = []
    checks: list[CheckSummary] = []
    tests: list[TestRow] = []
