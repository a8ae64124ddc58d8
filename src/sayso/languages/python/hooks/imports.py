"""Where the interpreter's modules came from."""

from __future__ import annotations

import os
import sys

from sayso_hooks import FOLDER
from sayso_hooks.report import ROOT, Report, in_tree

_IMPORT_ROOTS = ("", "src", "lib", "python")


def is_installed(path: str) -> bool:
    return "-packages" + os.sep in path or path.startswith(os.path.dirname(os.__file__) + os.sep)


def note_shadow(origin: str) -> None:
    path = os.path.realpath(origin)
    if in_tree(path) and not is_installed(origin):
        Report().write("shadow", path=path)


def note_outside(report: Report) -> None:
    """Report the modules that were loaded from another folder, though the tree has its own copy."""
    for name, module in list(sys.modules.items()):
        if type(module) is not type(os):
            continue
        path = object.__getattribute__(module, "__dict__").get("__file__")  # getattr would load a lazy one
        if not isinstance(path, str) or not path.endswith(".py") or is_installed(path) or in_tree(path):
            continue
        path = os.path.realpath(path)
        if not in_tree(path) and not path.startswith(FOLDER) and _has_own_copy(name, path):
            report.write("outside", path=path)


def _has_own_copy(module: str, path: str) -> bool:
    depth = module.count(".") + 1 + path.endswith("__init__.py")
    tail = path.split(os.sep)[-depth:]
    return any(os.path.isfile(os.path.join(ROOT, base, *tail)) for base in _IMPORT_ROOTS)
