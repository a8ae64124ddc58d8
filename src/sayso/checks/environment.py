"""The variables that a check gets, and those that it does not."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from sayso.checks import pythons
from sayso.git.core import repo as git
from sayso.masking import is_secret
from sayso.model.config import Grants
from sayso.sandbox import logins

_LEADING_OUT = (
    "SSH_AUTH_SOCK",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "TMUX",
    "XDG_RUNTIME_DIR",
    "PYTHONPYCACHEPREFIX",
)
_REGISTRIES = ("NPM_", "NODE_AUTH", "YARN_", "PIP_", "UV_", "POETRY_", "CARGO_", "BUN_")
_PATH_LISTS = ("PATH", "PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")


def withheld(grants: Grants) -> list[str]:
    return [name for name, value in os.environ.items() if is_secret(name, value) and name not in grants.env]


def variables(grants: Grants, temp: Path) -> dict[str, str]:
    dropped = {*withheld(grants), *_LEADING_OUT, "CARGO_TARGET_DIR"} - set(grants.env)
    kept = {name: value for name, value in git.environment().items() if name not in dropped}
    # Bytecode would be written beside the user's packages, and could be stale for the next tree.
    return kept | {"TMPDIR": str(temp), "PYTHONDONTWRITEBYTECODE": "1", "GIT_OPTIONAL_LOCKS": "0"}


def for_installers(env: dict[str, str], grants: Grants, with_logins: bool) -> dict[str, str]:
    """An address stays even without its login, or an installer would turn to the public registry."""
    env = env | {name: os.environ[name] for name in withheld(grants) if name.upper().startswith(_REGISTRIES)}
    if with_logins:
        return env
    public = {name: logins.without_url_logins(value) for name, value in env.items()}
    secret = {name for name in withheld(grants) if is_secret(name, public.get(name, ""))}
    return {name: env[name] if name in grants.env else public[name] for name in env.keys() - secret}


def aim_at_tree(
    env: dict[str, str], command: str, checkouts: Sequence[Path], tree: Path, seen_as: Path
) -> None:
    """Have programs and imports that lead into a checkout of the user's lead into the judged tree."""
    others = [checkout for checkout in checkouts if checkout != seen_as]

    def moved(entry: str) -> str:
        real = Path(os.path.realpath(entry)) if os.path.isabs(entry) else None
        inside = (real.relative_to(each) for each in others if real and real.is_relative_to(each))
        there = (seen_as / path for path in inside if (tree / path).exists() or (seen_as / path).exists())
        return str(next(there, entry))

    programs = _pythons(env, command)
    own = [checkout / name / "bin/python" for checkout in checkouts[:1] for name in (".venv", "venv")]
    folders = pythons.editable_folders(programs, others) if others else []
    folders += pythons.copied_folders([*programs, *filter(os.path.exists, own)], checkouts)
    for name in env.keys() & _PATH_LISTS:
        env[name] = os.pathsep.join(map(moved, env[name].split(os.pathsep)))
    if folders := [str(seen_as / folder) for folder in folders if (tree / folder).is_dir()]:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *folders]))


def _pythons(env: dict[str, str], command: str) -> set[str]:
    on_path = (shutil.which(name, path=env.get("PATH")) for name in ("python", "python3", "pytest"))
    named = re.findall(r"(?<![\w.])/[^\s'\"]+/bin/[\w.]+", command)
    return {*filter(None, on_path), *named, *(f"{env[n]}/bin/python" for n in env.keys() & {"VIRTUAL_ENV"})}
