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
) -> CompletedProcess[bytes]:
    """One tmux command, on the user's own server unless `server` names another."""
    # To tmux, an argument that ends in a semicolon ends the command.
    literal = [f"{each[:-1]}\\;" if each.endswith(";") else each for each in arguments]
    argv = ["tmux", *(["-L", server, "-f", os.devnull] if server else []), *literal]
    return process.capture(argv, cwd=cwd, env=env, timeout=_ANSWER_WITHIN)


def run(
    *arguments: str,
    server: str | None = None,
    cwd: Path | None = None,
    env: process.Environment | None = None,
) -> str:
    """As `call`, giving the output, or a RunError with tmux's own words."""
    result = call(*arguments, server=server, cwd=cwd, env=env)
    if result.returncode:
        raise RunError(f"tmux {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout.decode(errors="replace").rstrip("\n")


class Pane(NamedTuple):
    pid: int
    running: bool
    command: str


class Session(NamedTuple):
    """One program on a tmux server of its own.

    A pane inherits its server's variables, and the user's server may hold the GitHub token.
    """

    name: str

    def start(self, argv: Sequence[str], cwd: Path, env: process.Environment) -> None:
        """Run `argv` in place of whatever ran here. Whoever is attached stays so."""
        outside = {name: value for name, value in env.items() if name not in ("TMUX", "TMUX_PANE")}
        if self.pane() is None:
            size = ("-x", "200", "-y", "50")
            run("new-session", "-d", "-s", self.name, *size, "cat", server=self.name, cwd=cwd, env=outside)
            run("set-option", "-g", "remain-on-exit", "on", server=self.name)  # keeps a crash's last words
        self._end_program()
        run("respawn-pane", "-k", "-t", self._target, "--", *argv, server=self.name, cwd=cwd, env=outside)

    def pane(self) -> Pane | None:
        """None where there is no session."""
        if not installed():
            return None
        fields = "#{pane_pid} #{pane_dead} #{pane_start_command}"
        answer = call("display-message", "-p", "-t", self._target, fields, server=self.name)
        pid, dead, command = [*answer.stdout.decode(errors="replace").split(" ", 2), "", ""][:3]
        return Pane(int(pid), dead == "0", command) if pid.isdigit() else None

    def screen(self, history: int = 0) -> str:
        shown = call("capture-pane", "-p", "-J", "-S", f"-{history}", "-t", self._target, server=self.name)
        lines = shown.stdout.decode(errors="replace").splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())

    def end(self) -> None:
        if installed():
            self._end_program()
            call("kill-server", server=self.name)

    @property
    def _target(self) -> str:
        return f"{self.name}:0.0"  # the operator may open more panes

    def _end_program(self) -> None:
        if (pane := self.pane()) and pane.running:
            process.end_processes(self.name, session=pane.pid)

    def attach_command(self) -> list[str]:
        return ["tmux", "-L", self.name, "attach-session", "-t", self.name]
