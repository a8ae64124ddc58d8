"""Reading `cargo test`: the build as JSON, the tests as the text of Rust's own harness."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from sayso_hooks import report
from sayso_hooks.program import show

from .cargo_sources import doc_place, place

CANARY = "sayso_canary"
_READ_LIMIT = 2000  # of a line; the harness writes none that long
_ANSI = re.compile(r"\x1b(\[[0-9;]*[A-Za-z]|\(B)")
_RUNNING = re.compile(r" Running .*\((.+)\)$| Doc-tests (\S+)$")
_TEST = re.compile(r"test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)")
_VERDICT = re.compile(r"(ok|FAILED|ignored)(?:$|, | <| \()")
_OUTCOMES = {"ok": "pass", "FAILED": "fail", "ignored": "skip"}


class Binary:
    """The run of one target's tests."""

    def __init__(self, crate_root: str, docs: bool, narrowed: str) -> None:
        self.canary: list[str] = []
        self.failed = False
        self._crate_root = crate_root
        self._place = doc_place if docs else place
        self._narrowed = narrowed
        self._report: report.Report | None = None
        self._outcomes: dict[str, str] = {}
        self._messages: dict[str, str] = {}
        self._waiting = ""  # the test whose verdict will follow its own output
        self._quoted = ""  # the test whose captured output is being printed
        self._listing = False
        self._ended = False

    def read(self, line: str) -> None:
        if not self._report:
            if re.fullmatch(r"running \d+ tests?", line):  # a target with its own harness may never say so
                self._report = report.Report()
                self._report.write("start", runner="cargo", path=self._crate_root)
                if self._narrowed:
                    self._report.write("narrowed", by=self._narrowed)
        elif line.startswith("test result: "):
            self._ended, self._listing, self._quoted = True, False, ""
        elif re.fullmatch(r"running \d+ tests?", line) and not self._quoted:
            self._ended = False  # doc tests come in two rounds
        elif line in ("failures:", "successes:"):
            self._listing, self._quoted = line == "failures:", ""
        elif heading := re.fullmatch(r"---- (.+) stdout ----", line):
            self._quoted = heading[1]
        elif self._quoted:
            self._keep(self._quoted, line)
        elif self._listing and line.startswith("    "):
            self._outcomes[line.strip()] = "fail"
        else:
            self._read_progress(line)

    def _keep(self, test: str, line: str) -> None:
        earlier = "" if " panicked at " in line else self._messages.get(test, "")
        if len(earlier) < report.MESSAGE_LIMIT and line and not line.startswith("note: run with"):
            self._messages[test] = earlier + re.sub(r"^thread '.*?' (\(\d+\) )?", "", line) + "\n"

    def _read_progress(self, line: str) -> None:
        if test := _TEST.search(line):
            self._waiting, line = test[1], test[2]
            self._outcomes[self._waiting] = ""
        verdict = _VERDICT.match(line) or re.search(r"(ok|FAILED)$", line)
        if verdict and self._waiting:
            self._outcomes[self._waiting] = _OUTCOMES[verdict[1]]

    def close(self) -> None:
        if not self._report:
            return
        tests = []
        for test, outcome in self._outcomes.items():
            # Every failure is listed at the end, so a verdict lost in a test's own output is a pass.
            outcome = outcome or ("pass" if self._ended else "fail")
            if CANARY in test:
                self.canary.append(outcome)
                continue
            self.failed = self.failed or outcome == "fail"
            message = self._messages.get(test, "" if self._ended else "cargo ended during this test")
            message = message.partition("stack backtrace:\n")[0]
            result = {"outcome": outcome, "message": message if outcome == "fail" else ""}
            tests.append({**self._place(self._crate_root, test), **result})
        for fields in sorted(tests, key=lambda fields: fields.get("line", 0)):
            self._report.write("test", **fields)
        if self._ended:
            self._report.write("end")
        self.failed = self.failed or not self._ended


class Output:
    def __init__(self, narrowed: str, raw: bool) -> None:
        self.binaries: list[Binary] = []
        self.built: dict[str, Any] = {}  # the message about each test executable, by its file name
        self.libraries: dict[str, Any] = {}
        self.errors: dict[tuple[str, str], str] = {}  # by manifest and crate root
        self.build_failed = False
        self._narrowed = narrowed
        self._raw = raw  # the user asked for JSON too
        self._building = True

    def read(self, line: bytes) -> None:
        if self._building and line.startswith(b'{"reason":') and line.endswith(b"}\n"):
            rendered = self._read_build(json.loads(line))
            show(line if self._raw else rendered.encode(errors="replace"))
            return
        if CANARY.encode() not in line:
            show(line)
        text = _ANSI.sub("", line[-_READ_LIMIT:].decode(errors="replace")).rstrip("\r\n")
        if (running := _RUNNING.search(text)) and (crate_root := self._crate_root(running[1], running[2])):
            self.close()
            self.binaries.append(Binary(crate_root, bool(running[2]), self._narrowed))
        elif self.binaries:
            self.binaries[-1].read(text)

    def _crate_root(self, executable: str | None, library: str | None) -> str:
        found = self.built.get(os.path.basename(executable)) if executable else None
        found = found or self.libraries.get((library or "").replace("-", "_"))
        return str(found["target"]["src_path"]) if found else ""

    def _read_build(self, message: Any) -> str:
        if message["reason"] == "build-finished":
            self._building, self.build_failed = False, not message["success"]
        elif message["reason"] == "compiler-artifact":
            target = message["target"]
            if message["profile"]["test"] and message.get("executable"):
                self.built[os.path.basename(message["executable"])] = message
            elif target.get("doctest") and report.in_tree(target["src_path"]):
                self.libraries[target["name"].replace("-", "_")] = message
        elif message["reason"] == "compiler-message":
            rendered: str = message["message"].get("rendered") or ""
            key = (message.get("manifest_path", ""), message["target"]["src_path"])
            if (
                message["message"]["level"] == "error"
                and len(self.errors.get(key, "")) < report.MESSAGE_LIMIT
            ):
                # The first lines and the labels hold the names; the quoted source would crowd them out.
                labels = [span["label"] for span in message["message"]["spans"] if span.get("label")]
                summary = "\n".join([*rendered.splitlines()[:2], *labels, ""])
                self.errors[key] = self.errors.get(key, "") + summary
            return rendered
        return ""

    def close(self) -> None:
        if self.binaries:
            self.binaries[-1].close()
