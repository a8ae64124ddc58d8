"""What the JSON events of `go test` say about one package."""

from __future__ import annotations

import re
from typing import Any

from sayso_hooks import report

from .go_command import Package

CANARY = "TestSaysoCanary"
_FRAMING = re.compile(r"\s*(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|FAIL|SKIP): )")
# Before Go 1.20, output that lacks a final newline hides the verdict behind it from the JSON.
_HIDDEN_VERDICT = re.compile(r".--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$")
_HELD_LIMIT = 1 << 16  # of one test's output, held back until it is known to fail


class PackageRun:
    def __init__(self, package: Package, narrowed: str, summarize: bool) -> None:
        self.package = package
        self.finished: set[str] = set()
        self.concluded = False  # go gave its verdict on the package
        self.crashed = False
        self.timed_out = False
        self._narrowed = narrowed
        self._summarize = summarize  # a package that passes prints only its last line
        self._places = package.functions()
        self._canary: str | None = None
        self._running: dict[str, bool] = {}  # False while it waits for its turn
        self._output: dict[str, str] = {}
        self._failed: dict[str, str] = {}  # reported last: a panic's text follows the verdict
        self._closing: set[str] = set()  # PASS or FAIL, the test binary's own last word
        self._last_line = ""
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
        if name in self._places:  # not a benchmark, nor a name that some test printed
            path, line = self._places[name]
            lines = (line.strip() for line in output.splitlines() if not _FRAMING.match(line))
            message = "\n".join(lines) if outcome != "pass" else ""
            self._write(event, path=path, name=name, case=case, line=line, outcome=outcome, message=message)

    def take(self, action: str, test: str, text: str) -> str:
        """Returns what `go test` without -v would print for this event."""
        if action == "output":
            return self._take_output(test, text)
        if test.startswith(CANARY):
            if test == CANARY + "Planted" and action in ("pass", "fail"):
                self._canary = f"{action}ed"
        elif action in ("pass", "fail", "skip"):
            return self._finish(test, action) if test else self._conclude(action)
        elif action in ("run", "cont", "pause"):
            self._running[test] = action != "pause"
            if action == "run" and "/" not in test:
                self._test("begin", test)
        return ""

    def _take_output(self, test: str, text: str) -> str:
        if text == "FAIL\n" or text.endswith("PASS\n"):
            self._closing.add(text[-5:-1])
        self.timed_out = self.timed_out or text.startswith("panic: test timed out")
        if test.startswith(CANARY):
            return ""
        late = test in self._failed
        held = self._failed if late else self._output
        if len(held.get(test, "")) < (2 * report.MESSAGE_LIMIT if late else _HELD_LIMIT):
            held[test] = held.get(test, "") + text
        self._last_line = text
        hidden = text.endswith("s)\n") and not _FRAMING.match(text) and _HIDDEN_VERDICT.search(text)
        if hidden and hidden[2] in self._running:
            return self._finish(hidden[2], hidden[1].lower())
        return text if late and not text.startswith("=== ") else ""

    def _finish(self, test: str, outcome: str) -> str:
        output = self._output.pop(test, "")
        self._running.pop(test, None)
        self.finished.add(test)
        if outcome != "fail" or test.partition("/")[0] not in self._places:
            self._test("test", test, outcome, output)
            return ""
        self._failed[test] = output[-report.MESSAGE_LIMIT :]
        return "".join(line for line in output.splitlines(keepends=True) if not line.startswith("=== "))

    def _write_failures(self, crash: str) -> None:
        cases = {test.partition("/")[0]: text for test, text in self._failed.items() if "/" in test}
        for test, output in self._failed.items():
            self._test("test", test, "fail", output + cases.get(test, "") + crash)

    def _conclude(self, action: str) -> str:
        said = self._output.pop("", "")
        if action == "fail" and re.search(r"\[(build|setup) failed\]", said):
            return said
        self.concluded, self.crashed = True, action == "fail" and not self._closing
        clean = action != "fail" and self._closing == {"PASS"}
        cut_off = [test for test, active in self._running.items() if active or not self.crashed]
        shown = "".join(self._finish(test, "pass" if clean else "fail") for test in cut_off)
        if not clean:  # else they come from tests that run failing tests on purpose
            self._write_failures(said if self.crashed else "")
        for test in self._running:
            self._test("unreached", test)
        if self.crashed and not self.finished:
            self.unloaded(said)
        elif self._closing or self.crashed:
            self._write("end")
        elif self.package.files:  # it started, and left without a last word
            self._write("narrowed", by=self._narrowed or "paths")
        return self._last_line if action != "fail" and self._summarize else shown + said

    def note_canary(self) -> None:
        if self._canary or (self.finished and self.concluded and not self.crashed):
            self._write("canary", outcome=self._canary or "missing")

    def unloaded(self, errors: str) -> None:
        for path in self.package.files or [self.package.folder]:
            self._write("test", path=path, outcome="unloaded", message=errors)
        self._write("end")
