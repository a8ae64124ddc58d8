"""The variables that a check gets, and those that it does not."""

import os
from pathlib import Path

from sayso import languages
from sayso.files import temp_variables
from sayso.git.core import repo as git
from sayso.languages.contexts import Scratch
from sayso.masking import is_secret
from sayso.model.config import Grants
from sayso.sandbox import logins

_LEADING_OUT = ("SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "TMUX", "XDG_RUNTIME_DIR")


def withheld(grants: Grants) -> list[str]:
    return [name for name, value in os.environ.items() if is_secret(name, value) and name not in grants.env]


def variables(grants: Grants, temp: Path) -> dict[str, str]:
    dropped = {*withheld(grants), *_LEADING_OUT, *languages.gathered("dropped_variables")} - set(grants.env)
    kept = {name: value for name, value in git.environment().items() if name not in dropped}
    return kept | temp_variables(temp) | {"GIT_OPTIONAL_LOCKS": "0"}


def for_installers(env: dict[str, str], grants: Grants, with_logins: bool) -> dict[str, str]:
    """An address stays even without its login, or an installer would turn to the public registry."""
    registries = languages.gathered("registry_variables")
    env = env | {name: os.environ[name] for name in withheld(grants) if name.upper().startswith(registries)}
    if with_logins:
        return env
    public = {name: logins.without_url_logins(value) for name, value in env.items()}
    secret = {name for name in withheld(grants) if is_secret(name, public.get(name, ""))}
    return {name: env[name] if name in grants.env else public[name] for name in env.keys() - secret}


def search_path(checkout: Path, seen_as: Path) -> str:
    """The user's PATH, with the programs that the project has installed."""
    path = os.environ.get("PATH", os.defpath)
    for language in languages.every():
        path = language.search_path(checkout, seen_as, path)
    return path


def aim_at_tree(env: dict[str, str], scratch: Scratch) -> None:
    """Have programs and imports that lead into a checkout of the user's lead into the judged tree."""
    for language in languages.every():
        env |= language.check_variables(scratch, env)
    for name in env.keys() & {"PATH", *languages.gathered("path_variables")}:
        env[name] = os.pathsep.join(_moved(entry, scratch) for entry in env[name].split(os.pathsep))


def _moved(entry: str, scratch: Scratch) -> str:
    if not os.path.isabs(entry):
        return entry
    real = Path(os.path.realpath(entry))
    for checkout in scratch.checkouts:
        if checkout != scratch.seen_as and real.is_relative_to(checkout):
            inside = real.relative_to(checkout)
            if (scratch.tree / inside).exists() or (scratch.seen_as / inside).exists():
                return str(scratch.seen_as / inside)
    return entry
