"""Carries the hooks through tox, nox and scripts that give a runner an environment of their own making."""

from __future__ import annotations

import functools
import os
import sys

from sayso_hooks import FOLDER, INSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOOKS = os.path.join(FOLDER, "python")
_IS_TRACED = os.path.exists(os.path.join(FOLDER, "traces-python"))


def _starts_tests(command: object) -> bool:
    if os.environ.get(INSIDE) == FOLDER:
        return False
    launcher = "tox" in sys.modules or "nox" in sys.modules
    return launcher or any(runner in str(command) for runner in ("pytest", "unittest"))


def _is_traced_child(command: object) -> bool:
    """Whether a test starts a Python program, whose lines count too. It takes the hooks out again."""
    if os.environ.get(INSIDE) != FOLDER or not _IS_TRACED:
        return False
    if "python" in str(command) or ".py" in str(command):
        return True
    program = command[0] if isinstance(command, (list, tuple)) and command else command
    beside_python = os.path.join(os.path.dirname(sys.executable), os.path.basename(str(program)))
    try:
        with open(beside_python, "rb") as script:  # such as the project's own installed command
            return script.readline(200).startswith(b"#!" + os.fsencode(sys.prefix))
    except (OSError, ValueError):
        return False


def attach(subprocess: Any) -> None:
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_hooks(self: Any, args: Any, *more: Any, **options: Any) -> None:
        is_traced = _is_traced_child(args)
        if (is_traced or _starts_tests(args)) and len(more) < 10:  # the tenth is `env`
            env = os.environ if options.get("env") is None else options["env"]
            env = {**env, INSIDE: FOLDER} if is_traced else env
            entries = [entry for entry in str(env.get("PYTHONPATH", "")).split(os.pathsep) if entry]
            if entries[:1] != [_HOOKS]:
                options["env"] = {**env, "PYTHONPATH": os.pathsep.join([_HOOKS, *entries])}
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_with_hooks
