"""Which lines ran: as the hooks' tracers say, or else as a coverage report that the check wrote does."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.parsers import expat

from sayso.checks.runners.tree import files_named
from sayso.model.checks import Trace
from sayso.model.verdict import FileReach

_REPORTS = ("*.info", "*.lcov", "*co[vb]er*.xml")  # such as lcov.info, coverage.xml and cobertura.xml
_LARGEST = 64 << 20  # bytes

_Count = tuple[str, int, bool]  # a file as the report names it, a line, and whether that ran


def of_tracers(trace: Trace, ran: dict[str, set[int]]) -> list[FileReach]:
    found = []
    for path, points in trace:
        if points and path in ran:
            lines = {point.line for point in points}
            found.append(
                FileReach(path=path, ran=sorted(lines & ran[path]), missed=sorted(lines - ran[path]))
            )
    return found


def of_reports(tree: Path, paths: list[str], since: int) -> list[FileReach]:
    """From the LCOV and Cobertura files in the tree that were written after that time."""
    named: dict[str, dict[int, bool]] = {}
    for report in files_named(tree, *_REPORTS) if paths else []:
        for name, line, ran in _read(report, since):
            lines = named.setdefault(os.path.normpath(name), {})
            lines[line] = ran or lines.get(line, False)
    found = []
    for path in paths:
        if lines := named.get(_name_of(path, list(named), tree), {}):
            missed = sorted(line for line, ran in lines.items() if not ran)
            found.append(FileReach(path=path, ran=sorted(lines.keys() - missed), missed=missed))
    return found


def _name_of(path: str, names: list[str], tree: Path) -> str:
    """A report names a file in full, or from a folder of its own choice."""
    if path in names:
        return path
    full = [name for name in names if os.path.isabs(name) and name.endswith(f"/{path}")]
    short = [name for name in names if path.endswith(f"/{name}") and not os.path.exists(tree / name)]
    return min(full, key=len, default="") or max(short, key=len, default="")


def _read(report: Path, since: int) -> list[_Count]:
    with suppress(OSError, ValueError, KeyError, expat.ExpatError):
        status = report.stat()
        if status.st_ctime_ns >= since and status.st_size <= _LARGEST:
            content = report.read_bytes()
            return _cobertura(content) if report.suffix == ".xml" else list(_lcov(os.fsdecode(content)))
    return []


def _lcov(text: str) -> Iterator[_Count]:
    name = ""
    for entry in text.splitlines():
        key, _, value = entry.partition(":")
        if key == "SF":
            name = value
        elif key == "DA":
            line, count, *_ = value.split(",")
            yield name, int(line), float(count) > 0


def _cobertura(content: bytes) -> list[_Count]:
    counts: list[_Count] = []
    names = [""]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "class":
            names.append(attributes["filename"])
        elif tag == "line":
            counts.append((names[-1], int(attributes["number"]), float(attributes["hits"]) > 0))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return counts
