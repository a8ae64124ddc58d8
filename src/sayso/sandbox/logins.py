"""Where a user's logins lie, so that a sandbox can keep them from code that the user did not write."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from sayso import config
from sayso.model.config import Grants

# Patterns from the home folder. `.config` stands for $XDG_CONFIG_HOME too.
_LOGINS = """
    .aws .azure .cache/huggingface/token .claude.json .docker/config.json .gem/credentials .gemini
    .git-credentials .gnupg .kube .local/share/keyrings .local/share/opencode/auth.json .password-store
    .pgpass .ssh .terraform.d/credentials.tfrc.json .vault-token Library/Keychains
    .config/gcloud .config/gh .config/git/credentials .config/github-copilot .config/glab-cli .config/hub
    .config/op .config/rclone .config/sayso/config.yaml
"""
_REGISTRY_LOGINS = """
    .netrc .pypirc .composer/auth.json
    .config/composer/auth.json .config/pnpm/auth.ini .config/pypoetry/auth.toml .config/python_keyring
    .local/share/python_keyring .local/share/uv/credentials Library/*/pypoetry/auth.toml
"""
# These name mirrors and proxies, and may hold a login beside them.
_TOOL_SETTINGS = """
    .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/.bunfig.toml .config/pnpm/rc .config/pip/pip.conf
    .pip/pip.conf .config/uv/uv.toml .config/pypoetry/config.toml .condarc .cargo/config.toml .cargo/config
    .config/go/env .bundle/config .gemrc .gradle/gradle.properties .m2/settings.xml .nuget/NuGet/NuGet.Config
    .gitconfig .config/git/config
"""
# Where keys are exported, typed or kept by a browser. A shell of the user's needs some; a check none.
_PERSONAL = """
    .*history .bash_sessions .zsh_sessions .env .env.* .envrc .profile .bashrc .bash_profile .bash_login
    .bash_aliases .kshrc .cshrc .tcshrc .config/fish .local/share/fish .config/nushell .local/share/atuin
    .mozilla .config/chromium .config/google-chrome
"""
_ZSH = ".zshrc .zshenv .zprofile .zlogin .zsh_history"  # in the home folder, or in $ZDOTDIR
# The variable that moves a program's folder, its usual place, and the files there that may hold a key.
_MOVABLE_LOGINS = (
    ("CODEX_HOME", ".codex", "auth.json .credentials.json .env config.toml"),
    ("CLAUDE_CONFIG_DIR", ".claude", ".credentials.json .claude.json settings.json"),
    ("GH_CONFIG_DIR", ".config/gh", "hosts.yml"),
)
_NAMED_LOGINS = "AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG SAYSO_CONFIG"
_NAMED_SETTINGS = """
    NPM_CONFIG_USERCONFIG npm_config_userconfig PIP_CONFIG_FILE UV_CONFIG_FILE GIT_CONFIG_GLOBAL
"""
_URL_LOGIN = re.compile(r"(?<=://)(?!git@)[^/\s@]+@")
# A line that sets a login. One that only names an address or opens a section stays, whatever words it holds.
_LOGIN_LINE = re.compile(
    r"(?:auth|authident|token|password|passphrase|secret|key|extraheader)(?:>|\W{0,2}\s*[=:\s]\s*\S)"
    r"|ClearTextPassword|^BUNDLE_\w+__\w+: .*:",
    re.I,
)


def files(granted: Sequence[Path], grants: Grants, *, registries: bool = True) -> list[Path]:
    """Those that hold a login, less what is granted, by its own path or by the variable that names it."""
    home = Path.home()
    found = [*_in_home(_LOGINS), *_named(_NAMED_LOGINS, grants)]
    for variable, usual, names in _MOVABLE_LOGINS:
        folders = {home / usual, Path(os.environ.get(variable) or home / usual)}
        found += [folder / name for folder in folders for name in names.split()]
    if registries:
        cargo = Path(os.environ.get("CARGO_HOME") or home / ".cargo")
        found += [*_in_home(_REGISTRY_LOGINS), *_named("NETRC", grants), *cargo.glob("credentials*")]
        found += [home / ".npmrc"] if _public_part(home / ".npmrc") is not None else []
    return _ungranted(found, granted)


def stand_ins(granted: Sequence[Path], grants: Grants, git_config: Path, folder: Path) -> dict[Path, Path]:
    """For each tool's settings that hold a login, a copy in `folder` without it."""
    copies = {}
    settings = [*_in_home(_TOOL_SETTINGS), *_named(_NAMED_SETTINGS, grants), git_config]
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
        if (public := "".join(line for line in lines if not _LOGIN_LINE.search(line))) != text:
            return os.fsencode(public)
    return None


def personal(granted: Sequence[Path], checkouts: Iterable[Path]) -> list[Path]:
    """Shell start-up files, history and the like, unless they are files of the project itself."""
    found = [*_in_home(_PERSONAL), *_in_home(_ZSH), *_named("HISTFILE", Grants())]
    if folder := os.environ.get("ZDOTDIR"):
        found += [Path(folder, name) for name in _ZSH.split()]
    hidden = _ungranted((path for path in found if not os.path.exists(path / "pyvenv.cfg")), granted)
    own = set(checkouts)
    return [path for path in hidden if own.isdisjoint((path, *path.parents))]


def without_url_logins(text: str) -> str:
    return _URL_LOGIN.sub("", text)


def _in_home(patterns: str) -> Iterator[Path]:
    for pattern in patterns.split():
        yield from Path.home().glob(pattern) if "*" in pattern else [Path.home() / pattern]
        if pattern.startswith(".config/"):
            yield config.user_file().parents[1] / pattern.removeprefix(".config/")


def _named(variables: str, grants: Grants) -> Iterator[Path]:
    values = (os.environ.get(name, "") for name in variables.split() if name not in grants.env)
    return map(Path, filter(os.path.isfile, values))


def _ungranted(paths: Iterable[Path], granted: Sequence[Path]) -> list[Path]:
    there = {path.resolve() for path in paths if os.path.exists(path)}
    outermost = sorted(path for path in there if there.isdisjoint(path.parents))
    return [path for path in outermost if not any(grant.is_relative_to(path) for grant in granted)]
