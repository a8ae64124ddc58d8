"""The variables that a check gets, and the credentials that it does not."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from sayso import config
from sayso.checks import pythons
from sayso.git import repo as git
from sayso.masking import is_secret
from sayso.model.config import Grants

_LEADING_OUT = (
    "SSH_AUTH_SOCK",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "TMUX",
    "XDG_RUNTIME_DIR",
    "PYTHONPYCACHEPREFIX",
)
_REGISTRIES = ("NPM_", "NODE_AUTH", "YARN_", "PIP_", "UV_", "POETRY_", "CARGO_")
_PATH_LISTS = ("PATH", "PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
_LOGINS = (".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker/config.json", ".git-credentials", ".pgpass")
_AGENT_LOGINS = (("CODEX_HOME", ".codex", "auth.json"), ("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json"))
_REGISTRY_LOGINS = (".netrc", ".npmrc", ".pypirc", ".cargo/credentials.toml")


def withheld(grants: Grants, installing: bool = False) -> list[str]:
    """Installing packages needs the keys of their registries."""
    secret = (name for name, value in os.environ.items() if is_secret(name, value))
    return [
        n for n in secret if n not in grants.env and not (installing and n.upper().startswith(_REGISTRIES))
    ]


def credential_files(installing: bool = False) -> list[Path]:
    home, settings = Path.home(), config.user_file()
    files = [home / name for name in (*_LOGINS, ".claude.json", *(() if installing else _REGISTRY_LOGINS))]
    files += [
        Path(os.environ.get(variable) or home / folder, name) for variable, folder, name in _AGENT_LOGINS
    ]
    files += [settings, *(settings.parent.with_name(name) for name in ("gh", "gcloud"))]
    return [path.resolve() for path in files]


def variables(grants: Grants, temp: Path, installing: bool = False) -> dict[str, str]:
    dropped = {*withheld(grants, installing), *_LEADING_OUT, "CARGO_TARGET_DIR"} - set(grants.env)
    kept = {name: value for name, value in git.environment().items() if name not in dropped}
    # Bytecode would be written beside the user's packages, and could be stale for the next tree.
    return kept | {"TMPDIR": str(temp), "PYTHONDONTWRITEBYTECODE": "1", "GIT_OPTIONAL_LOCKS": "0"}


def aim_at_tree(
    env: dict[str, str], command: str, checkouts: Sequence[Path], tree: Path, seen_as: Path
) -> None:
    """Have programs and imports that lead into a checkout of the user's lead into the judged tree."""
    others = [checkout for checkout in checkouts if checkout != seen_as]
    if not others:
        return

    def moved(entry: str) -> str:
        real = Path(os.path.realpath(entry)) if os.path.isabs(entry) else None
        inside = (real.relative_to(each) for each in others if real and real.is_relative_to(each))
        there = (seen_as / path for path in inside if (tree / path).exists() or (seen_as / path).exists())
        return str(next(there, entry))

    folders = pythons.editable_folders(_pythons(env, command), others)
    for name in env.keys() & _PATH_LISTS:
        env[name] = os.pathsep.join(map(moved, env[name].split(os.pathsep)))
    if folders := [str(seen_as / folder) for folder in folders if (tree / folder).is_dir()]:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *folders]))


def _pythons(env: dict[str, str], command: str) -> set[str]:
    on_path = (shutil.which(name, path=env.get("PATH")) for name in ("python", "python3", "pytest"))
    named = re.findall(r"(?<![\w.])/[^\s'\"]+/bin/[\w.]+", command)
    return {*filter(None, on_path), *named, *(f"{env[n]}/bin/python" for n in env.keys() & {"VIRTUAL_ENV"})}
