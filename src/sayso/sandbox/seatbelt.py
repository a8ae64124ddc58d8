"""macOS: a Seatbelt profile. Paths are passed as parameters, so none is ever part of the profile's text."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso import process
from sayso.sandbox.cell import Cell, Confinement

_PROGRAM = "sandbox-exec"
_LOOPBACK = (
    '(allow network-bind network-inbound (local ip "localhost:*")) '
    '(allow network-outbound (remote ip "localhost:*"))'
)


def find() -> Confinement | None:
    if (
        shutil.which(_PROGRAM)
        and not process.capture([_PROGRAM, "-p", "(version 1) (allow default)", "true"]).returncode
    ):
        return Confinement("seatbelt", wrap)
    return None


@contextmanager
def wrap(cell: Cell, command: list[str]) -> Iterator[list[str]]:
    parameters: list[str] = []

    def under(*paths: Path) -> str:
        first = len(parameters)
        parameters.extend(f"-DP{first + index}={path.resolve()}" for index, path in enumerate(paths))
        return " ".join(f'(subpath (param "P{index}"))' for index in range(first, len(parameters)))

    sockets = [Path(os.path.expanduser(path)) for path in cell.grants.sockets]
    # The last rule that matches decides.
    rules = ["(version 1)", "(allow default)", "(deny file-write*)"]
    rules.append(f'(allow file-write* (subpath "/dev") {under(cell.tree, cell.temp, *cell.writable)})')
    rules += [f"(deny file-write* {under(*cell.read_only)})"] if cell.read_only else []
    rules += [f"(deny file-read* {under(*cell.hidden)})"] if cell.hidden else []
    if not cell.grants.network:
        rules += ["(deny network*)", _LOOPBACK, f"(allow network* {under(cell.tree, cell.temp, *sockets)})"]
    yield [_PROGRAM, "-p", "\n".join(rules), *parameters, *command]
