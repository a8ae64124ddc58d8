"""The plan that a hook reads, and the events that it writes."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from typing import Any

from . import FOLDER, INSIDE

MESSAGE_LIMIT = 2000
PASSING_SUBTESTS = 200  # reported for one test; some loop over millions

with open(os.path.join(FOLDER, "plan.json"), encoding="utf-8") as _file:
    _plan = json.load(_file)
ROOT: str = _plan["root"]
CANARY: bool = _plan["canary"]
SELECTING: bool = _plan["only"] is not None

# Held where tests that replace the file system or the JSON module do not reach.
_SYSTEM = (os.open, os.write, os.close, json.JSONEncoder().encode)


class Report:
    """The events of one start of one runner."""

    def __init__(self) -> None:
        self._path = os.path.join(FOLDER, "events", os.urandom(8).hex())
        self._flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT

    def write(self, event: str, **fields: Any) -> None:
        if "message" in fields:
            fields["message"] = fields["message"][:MESSAGE_LIMIT]
        texts = {key: value for key, value in fields.items() if isinstance(value, str)}
        fields.update({key: value.encode(errors="replace").decode() for key, value in texts.items()})
        open_file, write, close, encode = _SYSTEM
        with suppress(OSError):  # a test may have used up or given away the right to write
            descriptor = open_file(self._path, self._flags, 0o600)
            try:
                write(descriptor, (encode({"event": event, **fields}) + "\n").encode())
            finally:
                close(descriptor)


def chosen(runner: str) -> dict[str, set[str]]:
    """The names to run, by absolute path. An empty name stands for the whole file."""
    files: dict[str, set[str]] = {}
    for test in _plan["only"] or ():
        if test["runner"] in (runner, ""):
            files.setdefault(os.path.normpath(os.path.join(ROOT, test["path"])), set()).add(test["name"])
    return files


def is_chosen(files: dict[str, set[str]], path: str, name: str) -> bool:
    return not files.get(path, set()).isdisjoint(("", name))


def in_tree(path: str) -> bool:
    return (path + os.sep).startswith(ROOT + os.sep)


def is_installed(path: str) -> bool:
    return "-packages" + os.sep in path or path.startswith(os.path.dirname(os.__file__) + os.sep)


def note_shadow(origin: str) -> None:
    path = os.path.realpath(origin)
    if in_tree(path) and not is_installed(origin):
        Report().write("shadow", path=path)


def note_outside(report: Report) -> None:
    """Report the loaded modules that are neither installed nor in the tree."""
    for name, module in list(sys.modules.items()):
        # Not getattr: a lazy module would load.
        path = (
            object.__getattribute__(module, "__dict__").get("__file__") if type(module) is type(os) else None
        )
        if isinstance(path, str) and path.endswith(".py") and not (is_installed(path) or in_tree(path)):
            path = os.path.realpath(path)
            if not in_tree(path) and not path.startswith(FOLDER):
                report.write("outside", path=path, name=name)


def hide_hooks() -> dict[str, str | None]:
    """Give the tests the environment that they would have had. Returns what `restore` needs."""
    earlier = {name: os.environ.get(name) for name in ("PATH", "PYTHONPATH", "NODE_OPTIONS", INSIDE)}
    for name in ("PATH", "PYTHONPATH"):
        if FOLDER in os.environ.get(name, ""):
            kept = [entry for entry in os.environ[name].split(os.pathsep) if not entry.startswith(FOLDER)]
            restore({name: os.pathsep.join(kept) or None})
    options = os.environ.get("NODE_OPTIONS", "").replace(_plan["node_option"], "").strip()
    restore({"NODE_OPTIONS": options or None, INSIDE: FOLDER})
    return earlier


def restore(variables: dict[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:  # its __str__ is the project's code
        return type(error).__name__
