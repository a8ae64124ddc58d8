"""Where in a crate's files its tests stand."""

from __future__ import annotations

import bisect
import functools
import os
import re
from typing import Any

from sayso_hooks.program import source

_ITEM = re.compile(r"\b(fn|mod)\s+(?:r#)?(\w+)\s*([;{]?)")
_DOC_TEST = re.compile(r"(.+?) - (.*?) ?\(line (\d+)\)")


@functools.lru_cache(maxsize=None)
def _items(path: str) -> dict[tuple[str, str], list[int]]:
    """The lines of each `fn`, and of each `mod` whose body stands in this file."""
    found: dict[tuple[str, str], list[int]] = {}
    for number, line in enumerate(source(path).split("\n"), 1):
        for kind, name, after in _ITEM.findall(line.partition("//")[0]):
            if kind == "fn" or after != ";":
                found.setdefault((kind, name), []).append(number)
    return found


def _after(path: str, kind: str, name: str, line: int) -> int | None:
    numbers = _items(path).get((kind, name), [])
    index = bisect.bisect_left(numbers, line)
    return numbers[index] if index < len(numbers) else None


def place(crate_root: str, test: str) -> dict[str, Any]:
    """Follow the modules in the test's name. What comes after its function is a case, as rstest makes."""
    path, folder, line = crate_root, os.path.dirname(crate_root), 0
    parts = test.split("::")
    for depth, part in enumerate(parts, 1):
        folder = os.path.join(folder, part.replace("r#", ""))
        files = [file for file in (folder + ".rs", os.path.join(folder, "mod.rs")) if os.path.isfile(file)]
        if depth < len(parts) and (inline := _after(path, "mod", part, line)):
            line = inline
        elif depth < len(parts) and files:
            path, line = files[0], 0
        elif function := _after(path, "fn", part, line):
            name, case = "::".join(parts[:depth]), "::".join(parts[depth:])
            return {"path": path, "name": name, "case": case, "line": function}
    return {"path": path, "name": test}


def doc_place(crate_root: str, test: str) -> dict[str, Any]:
    """Its line stays out of its name, because every edit above it moves it."""
    match = _DOC_TEST.match(test)
    if not match:
        return {"path": crate_root, "name": test}
    base = os.path.dirname(crate_root)
    while base != os.sep and not os.path.isfile(os.path.join(base, match[1])):
        base = os.path.dirname(base)
    path = os.path.join(base, match[1]) if base != os.sep else crate_root
    return {"path": path, "name": f"{match[2] or 'crate'} (doc)", "line": int(match[3])}


def files_with_tests(crate_root: str) -> list[str]:
    folder, name = os.path.split(crate_root)
    if name not in ("lib.rs", "main.rs"):
        folder = crate_root[: -len(".rs")]
    paths = (os.path.join(base, file) for base, _, files in os.walk(folder) for file in files)
    others = (path for path in paths if path.endswith(".rs") and path != crate_root)
    return [crate_root, *(path for path in sorted(others) if re.search(r"#\[[\w:]*test\b", source(path)))]
