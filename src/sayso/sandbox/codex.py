"""Codex's own sandbox. For checks it is the last choice, since it denies a test its own loopback."""

import glob
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sayso import process
from sayso.sandbox.cell import Cell, Confinement

NAME = "codex sandbox"
PROFILE = "sayso"


def find() -> Confinement | None:
    if shutil.which("codex") and not process.capture(["codex", "sandbox", "--", "true"]).returncode:
        return Confinement(NAME, _wrap)
    return None


def profile(base: str, access: Mapping[str, str], hidden: Iterable[Path], network: bool | None) -> list[str]:
    """The options that define the permission profile PROFILE on top of `base`. Unlike a mode, it can hide."""
    rules = {**access, **{glob.escape(str(path)): "deny" for path in hidden if path.exists()}}
    files = ", ".join(f'{json.dumps(path, ensure_ascii=False)} = "{mode}"' for path, mode in rules.items())
    table = f"extends = {json.dumps(base)}, filesystem = {{{files}}}"
    if network is not None:
        table += f", network = {{enabled = {json.dumps(network)}}}"
    return ["-c", f"permissions.{PROFILE}={{{table}}}"]


@contextmanager
def _wrap(cell: Cell, command: list[str]) -> Iterator[list[str]]:
    access = dict.fromkeys(map(str, (cell.tree, cell.temp, *cell.writable)), "write")
    access |= {str(path): "read" for path in cell.read_only if path.exists()}
    options = profile(":read-only", access, cell.hidden, cell.grants.network)
    yield ["codex", "sandbox", *options, "-P", PROFILE, "-C", str(cell.cwd), "--", *command]
