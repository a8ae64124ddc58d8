"""The last choice: Codex's own sandbox, which needs no login but denies a test its own loopback."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from sayso import process
from sayso.sandbox.cell import Cell, Confinement

NAME = "codex sandbox"


def find() -> Confinement | None:
    if shutil.which("codex") and not process.capture(["codex", "sandbox", "--", "true"]).returncode:
        return Confinement(NAME, _wrap)
    return None


@contextmanager
def _wrap(cell: Cell, command: list[str]) -> Iterator[list[str]]:
    access = {":root": "read"} | dict.fromkeys(map(str, (cell.tree, cell.temp, *cell.writable)), "write")
    access |= {str(path): "read" for path in cell.read_only if path.exists()}
    access |= {str(path): "deny" for path in cell.hidden if path.exists()}
    files = ", ".join(f'{json.dumps(path, ensure_ascii=False)} = "{mode}"' for path, mode in access.items())
    profile = f"{{filesystem = {{{files}}}, network = {{enabled = {json.dumps(cell.grants.network)}}}}}"
    options = ["-c", f"permissions.sayso={profile}", "-P", "sayso", "-C", str(cell.cwd)]
    yield ["codex", "sandbox", *options, "--", *command]
