"""A tmux pane beside a run, and the file through which what is typed there reaches the run."""

import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sayso.files import append_private, locked
from sayso.harnesses.interactive import tmux
from sayso.masking import mask

TYPED_FILE = "typed.txt"
_THE_PANES_OWN = ("TERM", "TMUX", "TMUX_PANE")


def open_pane(run_id: str, argv: Sequence[str]) -> list[str]:
    """Start `argv` beside this pane, or else in a new session. Gives the command that shows it, if needed.

    A pane gets its server's variables, and arguments are public. So ours go in a private file, which is
    `argv`'s last argument and which `adopt_environment` removes.
    """
    with tempfile.NamedTemporaryFile("w", prefix="sayso-pane-", delete=False) as file:
        json.dump(dict(os.environ), file)
    command = ["--", *argv, file.name]
    try:
        if not tmux.inside():
            tmux.run("new-session", "-d", "-s", session := f"sayso-{run_id}", *command)
            return ["tmux", "attach-session", "-t", session]
        if tmux.call("split-window", "-d", "-h", *command).returncode:  # no room for another pane
            tmux.run("new-window", "-d", *command)
        return []
    except BaseException:
        os.unlink(file.name)
        raise


def adopt_environment(file: Path) -> None:
    own = {name: os.environ[name] for name in _THE_PANES_OWN if name in os.environ}
    variables = json.loads(file.read_text())
    file.unlink()
    os.environ.clear()
    os.environ.update(variables | own)


def post(folder: Path, line: str) -> None:
    with locked(folder / TYPED_FILE), append_private(folder / TYPED_FILE) as file:
        file.write(f"{mask(line)}\n".encode())


def collect(folder: Path) -> list[str]:
    """Take the lines that were posted since the last call."""
    path = folder / TYPED_FILE
    if not path.exists():
        return []
    with locked(path):
        lines = path.read_text(encoding="utf-8").splitlines()
        os.truncate(path, 0)
    return lines
