"""Setting out the hooks for one check, and the environment that leads its runners to them."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from sayso.checks.runners.plan import Plan
from sayso.checks.runners.table import RUNNERS

_HOOKS = Path(__file__).with_name("hooks")
# Coverage tools and transpilers leave alone what lies under node_modules.
_PLACES = {"python": "python", "node": "node_modules"}


def _node_option(folder: Path) -> str:
    return f"--require {json.dumps(str(folder / _PLACES['node'] / 'preload.cjs'), ensure_ascii=False)}"


def set_out(folder: Path, seen_as: Path, plan: Plan) -> None:
    """The hooks are copied because a confined check may not see where sayso is installed."""
    for language, place in _PLACES.items():
        shutil.copytree(_HOOKS / language, folder / place, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "events").mkdir()
    (folder / "bin").mkdir()
    imported = (runner for runner in RUNNERS.values() if runner.way == "import")
    (folder / "imports").write_text("".join(f"{each.name} {each.trigger} {each.hook}\n" for each in imported))
    only = [{"runner": test.runner, "path": test.path, "name": test.name} for test in plan.only or ()]
    settings = {
        "root": str(seen_as),
        "canary": plan.canary,
        "only": None if plan.only is None else only,
        "node_option": _node_option(folder),
        "preloads": [runner.hook for runner in RUNNERS.values() if runner.way == "preload"],
    }
    (folder / "plan.json").write_text(json.dumps(settings))


def environment(folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    additions = {
        "PATH": (str(folder / "bin"), os.pathsep),
        "PYTHONPATH": (str(folder / "python"), os.pathsep),
        "NODE_OPTIONS": (_node_option(folder), " "),
    }
    env = {"PATH": os.defpath, **env}
    return env | {
        name: f"{ours}{between}{env[name]}" if env.get(name) else ours
        for name, (ours, between) in additions.items()
    }


def write_shims(folder: Path, env: Mapping[str, str], passing_through: Iterable[str]) -> None:
    """Put a script in front of each wrapped program, and of those whose variables need mending."""
    wrapped = {runner.trigger: runner.hook for runner in RUNNERS.values() if runner.way == "program"}
    template = (_HOOKS / "shim.sh").read_text()
    for name in {*wrapped, *passing_through}:
        if shutil.which(name, path=env.get("PATH", os.defpath)):
            values = {
                "folder": str(folder),
                "name": name,
                "hook": wrapped.get(name, ""),
                "python": os.path.realpath(sys.executable),
                "node_option": _node_option(folder),
            }
            settings = " ".join(f"sayso_{key}={shlex.quote(value)}" for key, value in values.items())
            shim = folder / "bin" / name
            shim.write_bytes(os.fsencode(f"#!/bin/sh\n{settings}\n{template}"))
            shim.chmod(0o700)
