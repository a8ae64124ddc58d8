"""Where a user's logins lie, so that a sandbox can keep them from code that the user did not write."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sayso import config, languages
from sayso.languages.files import is_installed
from sayso.model.config import Grants

# Patterns from the home folder. `.config` stands for $XDG_CONFIG_HOME too.
_LOGINS = """
    .aws .azure .cache/huggingface/token .claude.json .docker/config.json .gemini
    .git-credentials .gnupg .kube .local/share/keyrings .local/share/opencode/auth.json .password-store
    .pgpass .ssh .terraform.d/credentials.tfrc.json .vault-token Library/Keychains
    .config/gcloud .config/gh .config/git/credentials .config/github-copilot .config/glab-cli .config/hub
    .config/op .config/rclone .config/sayso/config.yaml
"""
# It names mirrors and proxies, and may hold a login beside them, as the settings of a language's tools may.
_GIT_SETTINGS = ".gitconfig .config/git/config"
# Where keys are exported or typed. A shell of the user's needs some; a check none.
_PERSONAL = """
    .*history .bash_sessions .zsh_sessions .env .env.* .envrc .profile .bashrc .bash_profile .bash_login
    .bash_aliases .kshrc .cshrc .tcshrc .config/fish .local/share/fish .config/nushell .local/share/atuin
"""
# macOS refuses a look inside some of these, so they are only ever named.
_BROWSERS_AND_MAIL = """
    .mozilla .config/chromium .config/google-chrome .config/BraveSoftware .config/microsoft-edge
    Library/Cookies Library/Safari Library/Mail Library/Messages
    Library/Application?Support/Google/Chrome Library/Application?Support/Chromium
    Library/Application?Support/Firefox Library/Application?Support/BraveSoftware
    Library/Application?Support/Microsoft?Edge Library/Application?Support/Arc
"""
_ZSH = ".zshrc .zshenv .zprofile .zlogin .zsh_history"  # in the home folder, or in $ZDOTDIR
# The variable that moves a program's folder, its usual place, and the files there that may hold a key.
_MOVABLE_LOGINS = (
    ("CODEX_HOME", ".codex", "auth.json .credentials.json .env config.toml"),
    ("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json .claude.json settings.json"),
    ("GH_CONFIG_DIR", ".config/gh", "hosts.yml"),
)
_NAMED_LOGINS = "AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG SAYSO_CONFIG"
_URL_LOGIN = re.compile(r"(?<=://)(?!git@)[^/\s@]+@")
# A line that sets a login. One that only names an address or opens a section stays, whatever words it holds.
_LOGIN_LINE = (
    r"(?:auth|authident|token|password|passphrase|secret|key|extraheader)(?:>|\W{0,2}\s*[=:\s]\s*\S)"
    r"|ClearTextPassword"
)


def files(granted: Sequence[Path], grants: Grants, *, registries: bool = True) -> list[Path]:
    """Those that hold a login, less what is granted, by its own path or by the variable that names it."""
    home = Path.home()
    found = [*_in_home(_LOGINS), *_of_languages("publishing_logins"), *_named(_NAMED_LOGINS, grants)]
    for variable, usual, names in _MOVABLE_LOGINS:
        folders = {home / usual, Path(os.environ.get(variable) or home / usual)}
        found += [folder / name for folder in folders for name in names.split()]
    if registries:
        found += [home / ".netrc", *_named("NETRC", grants), *_of_languages("registry_logins")]
        found += [path for path in _of_languages("vital_settings") if _public_part(path) is not None]
    return _ungranted(found, granted)


def stand_ins(granted: Sequence[Path], grants: Grants, git_config: Path, folder: Path) -> dict[Path, Path]:
    """For each tool's settings that hold a login, a copy in `folder` without it."""
    copies = {}
    variables = " ".join(["GIT_CONFIG_GLOBAL", *languages.gathered("settings_variables")])
    settings = [*_in_home(_GIT_SETTINGS), git_config, *_of_languages("tool_settings")]
    settings += _named(variables, grants)
    for number, path in enumerate(_ungranted(settings, granted)):
        if (public := _public_part(path)) is not None:
            copies[path] = folder / f"settings-{number}"
            copies[path].write_bytes(public)
    return copies


def _public_part(settings: Path) -> bytes | None:
    """The file without its logins, or None where it shows none."""
    with suppress(OSError):
        text = os.fsdecode(settings.read_bytes())
        lines = re.findall(r"(?:.*\\\n)*.*\n?", without_url_logins(text))  # a backslash joins two
        login = re.compile("|".join([_LOGIN_LINE, *languages.gathered("login_lines")]), re.I)
        if (public := "".join(line for line in lines if not login.search(line))) != text:
            return os.fsencode(public)
    return None


def personal(granted: Sequence[Path], checkouts: Iterable[Path]) -> list[Path]:
    """Shell start-up files, history and the like, unless they are files of the project itself."""
    found = [*_in_home(_PERSONAL), *_in_home(_ZSH), *_named("HISTFILE", Grants())]
    if folder := os.environ.get("ZDOTDIR"):
        found += [Path(folder, name) for name in _ZSH.split()]
    found = [path for path in found if not is_installed(path)]
    hidden = _ungranted([*found, *_in_home(_BROWSERS_AND_MAIL)], granted)
    own = set(checkouts)
    return [path for path in hidden if own.isdisjoint((path, *path.parents))]


def without_url_logins(text: str) -> str:
    return _URL_LOGIN.sub("", text)


def _in_home(patterns: str) -> Iterator[Path]:
    for pattern in patterns.split():
        yield from Path.home().glob(pattern) if re.search(r"[*?]", pattern) else [Path.home() / pattern]
        if pattern.startswith(".config/"):
            yield config.user_file().parents[1] / pattern.removeprefix(".config/")


def _of_languages(field: str) -> Iterator[Path]:
    for pattern in languages.gathered(field):
        variable, _, rest = pattern.partition("/")
        if not variable.startswith("$"):
            yield from _in_home(pattern)
        elif folder := os.environ.get(variable[1:]):
            yield from Path(folder).glob(rest)


def _named(variables: str, grants: Grants) -> Iterator[Path]:
    values = (os.environ.get(name, "") for name in variables.split() if name not in grants.env)
    return map(Path, filter(os.path.isfile, values))


def _ungranted(paths: Iterable[Path], granted: Sequence[Path]) -> list[Path]:
    there = {path.resolve() for path in paths if os.path.exists(path)}
    outermost = sorted(path for path in there if there.isdisjoint(path.parents))
    return [path for path in outermost if not any(grant.is_relative_to(path) for grant in granted)]
