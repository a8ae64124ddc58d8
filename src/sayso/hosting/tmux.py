"""The one way to call tmux."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from sayso import process
from sayso.model.errors import RunError

_ANSWER_WITHIN = 30


def installed() -> bool:
    return shutil.which("tmux") is not None


def inside() -> bool:
    """Whether this process runs in one of the user's panes."""
    return bool(os.environ.get("TMUX")) and installed()


def call(
    *arguments: str,
    server: str | None = None,
    cwd: Path | None = None,
    env: process.Environment | None = None,
    stdin: bytes = b"",
) -> CompletedProcess[bytes]:
    """One tmux command, on the user's own server unless `server` names another."""
    # To tmux, an argument that ends in a semicolon ends the command.
    literal = [f"{each[:-1]}\\;" if each.endswith(";") else each for each in arguments]
    argv = ["tmux", *(["-L", server] if server else []), *literal]
    return process.capture(argv, cwd=cwd, env=env, stdin=stdin, timeout=_ANSWER_WITHIN)


def run(
    *arguments: str,
    server: str | None = None,
    cwd: Path | None = None,
    env: process.Environment | None = None,
    stdin: bytes = b"",
) -> str:
    """As `call`, giving the output, or a RunError with tmux's own words."""
    result = call(*arguments, server=server, cwd=cwd, env=env, stdin=stdin)
    if result.returncode:
        raise RunError(f"tmux {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout.decode(errors="replace").rstrip("\n")


class Session(NamedTuple):
    """One program on a tmux server of its own.

    A pane inherits its server's variables, and the user's server may hold the GitHub token.
    """

    name: str

    def start(self, argv: Sequence[str], cwd: Path, env: process.Environment) -> None:
        outside = {name: value for name, value in env.items() if name not in ("TMUX", "TMUX_PANE")}
        size = ("-x", "200", "-y", "50")
        run("new-session", "-d", "-s", self.name, *size, "--", *argv, server=self.name, cwd=cwd, env=outside)

    def alive(self) -> bool:
        return installed() and call("has-session", server=self.name).returncode == 0

    def screen(self) -> str:
        return call("capture-pane", "-p", "-J", server=self.name).stdout.decode(errors="replace")

    def end(self) -> None:
        if installed():
            call("kill-server", server=self.name)

    def attach_command(self) -> list[str]:
        return ["tmux", "-L", self.name, "attach-session", "-t", self.name]
