"""Any runner that writes JUnit XML, to a file in the tree or to its output."""

import os
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from sayso.checks.runners import events
from sayso.model.checks import Outcome

ANY_RUNNER = "junit"  # the name of a runner that no language claims
_OPENING = b"<testsuite"
_OUTCOMES: dict[str, Outcome] = {"failure": "fail", "error": "fail", "skipped": "skip"}
# Runners copy colour codes into their reports, and XML forbids them.
_NO_CONTROLS = bytes(byte if byte >= 32 or byte in b"\t\n\r" else 32 for byte in range(256))
_TOKEN_LIMIT = 1 << 22  # the parser holds an unfinished tag in memory
_DEPTH_LIMIT = 100
_CHUNK = 1 << 16


class _Complete(Exception):
    """The report's outermost element has closed."""


class _Document:
    def __init__(self) -> None:
        self.tests: list[events.Test] = []
        self.size = 0
        self._open: list[tuple[str, dict[str, str]]] = []
        self._test = events.Test()
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        # Newer expats put off parsing a small chunk, and a report's end must be seen where it comes.
        getattr(self.parser, "SetReparseDeferralEnabled", bool)(False)
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, fields: dict[str, str]) -> None:
        self._open.append((tag, fields))
        if len(self._open) > _DEPTH_LIMIT:
            raise expat.ExpatError
        if tag == "testcase":
            path = next((each["file"] for _, each in reversed(self._open) if each.get("file")), "")
            owner = fields.get("classname") or self._open[-2][1].get("name", "")
            name, bracket, case = fields.get("name", "").partition("[")
            if not (name and case.endswith("]")):
                name, case = name + bracket + case, ""
            line = fields.get("line", "")
            self._test = events.Test(
                path=path,
                name="::".join(filter(None, (owner, name))),
                case=case[:-1],
                line=int(line) if line.isdecimal() and len(line) < 10 else None,
                outcome="skip" if fields.get("status") in ("notrun", "disabled", "skipped") else "pass",
            )
        elif tag in _OUTCOMES and self._open[-2][0] == "testcase" and self._test.outcome != "fail":
            self._test.outcome = _OUTCOMES[tag]
            summary = ": ".join(filter(None, (fields.get("type"), fields.get("message"))))
            self._test.message = f"{summary[: events.MESSAGE_LIMIT]}\n"

    def _text(self, text: str) -> None:
        if self._open[-1][0] in _OUTCOMES and self._test.outcome != "pass":
            self._test.message += text[: max(0, events.MESSAGE_LIMIT - len(self._test.message))]

    def _end(self, tag: str) -> None:
        self._open.pop()
        if tag == "testcase":
            self.tests.append(self._test)
        if not self._open:
            raise _Complete


class Scanner:
    """Finds the complete reports in a stream of bytes, whatever else stands between them."""

    def __init__(self) -> None:
        self.reports: list[list[events.Test]] = []
        self._document: _Document | None = None
        self._held = b""

    def feed(self, chunk: bytes) -> None:
        data, self._held = self._held + chunk, b""
        while data:
            if self._document is None:
                start = data.find(_OPENING)
                if start < 0:
                    self._held = data[-len(_OPENING) :]
                    return
                self._document, data = _Document(), data[start:]
            data = self._parse(self._document, data)

    def _parse(self, document: _Document, data: bytes) -> bytes:
        """Returns what is left after the report's end."""
        offset, document.size = document.size, document.size + len(data)
        try:
            document.parser.Parse(data.translate(_NO_CONTROLS))
            if document.size - document.parser.CurrentByteIndex < _TOKEN_LIMIT:
                return b""
        except _Complete:
            if document.tests:
                self.reports.append(document.tests)
        except (expat.ExpatError, IndexError):
            pass  # it only looked like a report
        self._document = None
        return data[max(document.parser.CurrentByteIndex - offset, 0 if offset else 1) :]


def clock(folder: Path) -> int:
    """The file system's time, at the start of a tick: every file written earlier is older."""
    os.utime(folder)
    first = folder.stat().st_ctime_ns
    for _ in range(5000):
        os.utime(folder)
        if (now := folder.stat().st_ctime_ns) > first:
            return now
    return first


def read(file: Path, since: int = 0) -> list[list[events.Test]]:
    """The reports in a file, unless it was last written before that time."""
    scanner = Scanner()
    with suppress(OSError):
        if not file.is_symlink() and file.is_file() and file.stat().st_ctime_ns >= since:
            with file.open("rb") as stream:
                while chunk := stream.read(_CHUNK):
                    scanner.feed(chunk)
    return scanner.reports
