"""What the JSON events of `go test` say about one package."""

from __future__ import annotations

import re
from typing import Any

from . import report
from .go_command import Package

CANARY = "TestSaysoCanary"
_FRAMING = re.compile(r"\s*(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|FAIL|SKIP): )")
_SHOWN_LIMIT = 1 << 16  # of one test's output, held back until it is known to fail


class PackageRun:
    def __init__(self, package: Package, narrowed: str) -> None:
        self.package = package
        self.finished: set[str] = set()
        self.concluded = False  # go gave its verdict on the package
        self.crashed = False
        self.timed_out = False
        self.canary: str | None = None
        self._narrowed = narrowed
        self._places = package.functions()
        self._running: dict[str, bool] = {}  # False while it waits for its turn
        self._output: dict[str, str] = {}
        self._failed: dict[str, str] = {}  # reported late: a panic's text follows the verdict
        self._closing_line = False
        self._report = report.Report()
        self._started = False

    def _write(self, event: str, **fields: Any) -> None:
        if not self._started:
            self._started = True
            self._report.write("start", runner="go", path=self.package.folder)
            if self._narrowed:
                self._report.write("narrowed", by=self._narrowed)
        self._report.write(event, **fields)

    def _test(self, event: str, test: str, outcome: str = "fail", output: str = "") -> None:
        name, _, case = test.partition("/")
        path, line = self._places.get(name, (self.package.folder, None))
        lines = (line.strip() for line in output.splitlines() if not _FRAMING.match(line))
        message = "\n".join(lines) if outcome != "pass" else ""
        self._write(event, path=path, name=name, case=case, line=line, outcome=outcome, message=message)

    def take(self, action: str, test: str, text: str) -> str:
        """Returns what `go test` without -v would print for this event."""
        if action == "output":
            return self._take_output(test, text)
        if not test:
            return self._conclude(action) if action in ("pass", "fail", "skip") else ""
        if test.startswith(CANARY):
            if test == CANARY + "Planted" and action in ("pass", "fail"):
                self.canary = f"{action}ed"
        elif test.startswith("Benchmark"):
            pass
        elif action in ("run", "cont", "pause"):
            self._running[test] = action != "pause"
            if action == "run" and "/" not in test:
                self._flush()
                self._test("begin", test)
        elif action in ("pass", "fail", "skip"):
            return self._finish(test, action)
        return ""

    def _take_output(self, test: str, text: str) -> str:
        self._closing_line = self._closing_line or text in ("PASS\n", "FAIL\n")
        self.timed_out = self.timed_out or text.startswith("panic: test timed out")
        if test.startswith(CANARY):
            return ""
        held = self._failed if test in self._failed else self._output
        if len(held.get(test, "")) < _SHOWN_LIMIT:
            held[test] = held.get(test, "") + text
        return text if test not in self._running and text != "PASS\n" and not text.startswith("=== ") else ""

    def _finish(self, test: str, outcome: str) -> str:
        output = self._output.pop(test, "")
        self._running.pop(test, None)
        self.finished.add(test)
        if outcome != "fail":
            self._test("test", test, outcome, output)
            return ""
        self._failed[test] = output
        return "".join(line for line in output.splitlines(keepends=True) if not line.startswith("=== "))

    def _flush(self, crash: str = "") -> None:
        for test, output in self._failed.items():
            cases = (text for case, text in self._failed.items() if case.startswith(test + "/"))
            self._test("test", test, "fail", output + ("" if "/" in test else next(cases, "")) + crash)
        self._failed.clear()

    def _conclude(self, action: str) -> str:
        self.concluded = True
        said = self._output.pop("", "")
        if action == "fail" and re.search(r"\[(build|setup) failed\]", said):
            self.concluded = False
            return ""
        self.crashed = action == "fail" and not self._closing_line
        blamed = [test for test, active in self._running.items() if active or not self.crashed]
        shown = "".join(self._finish(test, "fail") for test in blamed)
        failures = bool(self._failed) or bool(blamed)
        self._flush(said if self.crashed else "")
        for test in self._running:
            self._write("unreached", path=self._places.get(test, ("",))[0], name=test)
        if self.crashed and not (failures or self.finished):
            self.unloaded(said)
        elif self.package.files and (self._closing_line or self.crashed):
            self._write("end")
        elif self.package.files:
            self._write("narrowed", by=self._narrowed or "paths")
        return shown

    def note_canary(self) -> None:
        if self.canary or (self.finished and self.concluded and not self.crashed):
            self._write("canary", outcome=self.canary or "missing")

    def unloaded(self, errors: str) -> None:
        for path in self.package.files or [self.package.folder]:
            self._write("test", path=path, outcome="unloaded", message=errors)
        self._write("end")
