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
_LOGINS = """
    .aws .azure .cache/huggingface/token .claude.json .docker/config.json .gem/credentials .gemini
    .git-credentials .gnupg .kube .local/share/keyrings .local/share/opencode/auth.json .password-store
    .pgpass .ssh .terraform.d/credentials.tfrc.json .vault-token Library/Keychains
"""
_CONFIG_LOGINS = "gcloud gh git/credentials github-copilot glab-cli hub op rclone"
# The variable that moves a program's folder, its usual place, and the files there that may hold a key.
_AGENT_LOGINS = (
    ("CODEX_HOME", ".codex", "auth.json .credentials.json .env config.toml"),
    ("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json .claude.json settings.json"),
    ("GH_CONFIG_DIR", ".config/gh", "hosts.yml"),
)
_NAMED_LOGINS = (
    "AWS_SHARED_CREDENTIALS_FILE",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "KUBECONFIG",
    "SAYSO_CONFIG",
)
_REGISTRY_LOGINS = (".netrc", ".npmrc", ".pypirc", ".cargo/credentials.toml", ".cargo/credentials")


def withheld(grants: Grants, installing: bool = False) -> list[str]:
    """Installing packages needs the keys of their registries."""
    secret = (name for name, value in os.environ.items() if is_secret(name, value))
    return [
        n for n in secret if n not in grants.env and not (installing and n.upper().startswith(_REGISTRIES))
    ]


def credential_files(granted: Sequence[Path], grants: Grants, installing: bool = False) -> list[Path]:
    """Less those that are granted, by their own path or by the variable that names them."""
    home, settings = Path.home(), config.user_file()
    files = [home / name for name in (*_LOGINS.split(), *(() if installing else _REGISTRY_LOGINS))]
    for variable, usual, names in _AGENT_LOGINS:
        folders = {home / usual, Path(os.environ.get(variable) or home / usual)}
        files += [folder / name for folder in folders for name in names.split()]
    files += [settings, *(settings.parent.parent / name for name in _CONFIG_LOGINS.split())]
    named = (os.environ.get(name, "") for name in _NAMED_LOGINS if name not in grants.env)
    files += map(Path, filter(os.path.isfile, named))
    there = {path.resolve() for path in files if os.path.exists(path)}
    outermost = sorted(path for path in there if there.isdisjoint(path.parents))
    return [path for path in outermost if not any(grant.is_relative_to(path) for grant in granted)]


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
