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


def _starts_tests(command: object) -> bool:
    if os.environ.get(INSIDE) == FOLDER:
        return False
    launcher = "tox" in sys.modules or "nox" in sys.modules
    return launcher or any(runner in str(command) for runner in ("pytest", "unittest"))


def attach(subprocess: Any) -> None:
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_hooks(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if _starts_tests(args) and len(more) < 10:  # the tenth is `env`
            env = os.environ if options.get("env") is None else options["env"]
            entries = [entry for entry in str(env.get("PYTHONPATH", "")).split(os.pathsep) if entry]
            if entries[:1] != [_HOOKS]:
                options["env"] = {**env, "PYTHONPATH": os.pathsep.join([_HOOKS, *entries])}
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_with_hooks
