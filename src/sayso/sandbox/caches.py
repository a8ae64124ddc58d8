"""Toolchain caches that a confined command may write, in place of the user's.

Each repository keeps three: for set-up, for workers and for checks. None can write another's.
What the user has downloaded stays within reach, read-only.
"""

import os
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, Protocol

from sayso import process
from sayso.config.folders import user_folder
from sayso.digests import digest

Role = Literal["setup", "worker", "checks"]


class Checkout(Protocol):
    @property
    def root(self) -> Path: ...
    @property
    def git_dir(self) -> Path: ...
    @property
    def common_dir(self) -> Path: ...


def folder(repo: Checkout, role: Role) -> Path:
    """It may be deleted between runs."""
    path = user_folder("XDG_CACHE_HOME", ".cache") / "tools" / digest(repo.common_dir, 16) / role
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def _go_modules() -> Path:
    first = os.environ.get("GOPATH", "").partition(os.pathsep)[0]
    return Path(os.environ.get("GOMODCACHE") or Path(first or Path.home() / "go", "pkg", "mod")).absolute()


def users() -> dict[str, Path]:
    """The user's own caches by variable, for a sandbox that can show them and throw the writes away."""
    home = Path.home()
    cache = user_folder("XDG_CACHE_HOME", ".cache").parent
    defaults = {
        "XDG_CACHE_HOME": cache,
        "npm_config_cache": home / ".npm",
        "UV_CACHE_DIR": cache / "uv",
        "CARGO_HOME": home / ".cargo",
        "GRADLE_USER_HOME": home / ".gradle",
    }
    found = {name: _setting(name, path) for name, path in defaults.items()}
    found |= {"GOMODCACHE": _go_modules(), "MAVEN_USER_HOME": home / ".m2"}
    return {name: path.resolve() for name, path in found.items() if path.is_dir()}


def variables(repo: Checkout, role: Role, network: bool) -> dict[str, str]:
    """What points each toolchain at the role's cache, which is first stocked from the user's."""
    own = folder(repo, role)
    found = {
        "PIP_CACHE_DIR": own / "pip",
        "UV_CACHE_DIR": own / "uv",
        "GOCACHE": own / "go-build",
        "CCACHE_DIR": own / "ccache",
        "npm_config_cache": own / "npm",
    }
    # A set-up's downloads are only of use to the worktrees that it prepared.
    setup = own.with_name("setup") if role != "setup" and repo.git_dir != repo.common_dir else None
    env = {name: str(path) for name, path in found.items()}
    for toolchain in (_python, _node, _go, _cargo):
        env |= toolchain(repo.root, own, setup, network)
    return env


def _setting(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def _python(root: Path, own: Path, setup: Path | None, network: bool) -> Mapping[str, str]:
    # A hard link would let a write to the environment reach the cache.
    env = {"UV_LINK_MODE": "clone" if sys.platform == "darwin" else "copy"}
    ready = (root / os.environ.get("UV_PROJECT_ENVIRONMENT", ".venv") / "pyvenv.cfg").exists()
    if not network:
        env["UV_OFFLINE"] = "1"
    if ready and not network:
        env["UV_NO_SYNC"] = "1"  # a sync would build the project again, with tools that only the network has
    if own.name == "setup":
        env |= {"POETRY_CACHE_DIR": str(own / "poetry"), "POETRY_VIRTUALENVS_IN_PROJECT": "true"}
    return env


def _node(root: Path, own: Path, setup: Path | None, network: bool) -> Mapping[str, str]:
    env = {} if network else {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    if (root / "pnpm-lock.yaml").exists():  # npm warns of settings that it does not know
        settings = {"verify_deps_before_run": "false"}
        if network:
            settings |= {f"{name}_dir": str(own / "pnpm" / name) for name in ("store", "cache", "state")}
            settings["package_import_method"] = "clone-or-copy"
        env |= {
            f"{tool}_config_{name}": value for name, value in settings.items() for tool in ("npm", "pnpm")
        }
    if network:
        env |= {"YARN_CACHE_FOLDER": str(own / "yarn")} if not (root / ".yarnrc.yml").exists() else {}
        env |= {"YARN_GLOBAL_FOLDER": str(own / "yarn-global"), "BUN_INSTALL_CACHE_DIR": str(own / "bun")}
    return env


def _go(root: Path, own: Path, setup: Path | None, network: bool) -> Mapping[str, str]:
    """Go reads its module cache without writing it. One of our own is filled from the others, as proxies."""
    fetched = [setup / "go-mod"] if setup and (setup / "go-mod").exists() else []
    if not (network or fetched) or not any((root / name).exists() for name in ("go.mod", "go.work")):
        return {}
    proxies = [(store / "cache/download").as_uri() for store in (_go_modules(), *fetched)]
    return {
        "GOMODCACHE": str(own / "go-mod"),
        "GOPROXY": ",".join([*proxies, _go_setting("GOPROXY") if network else "off"]),
        "GOFLAGS": f"{_go_setting('GOFLAGS')} -modcacherw".strip(),
    }


def _go_setting(name: str) -> str:
    if not shutil.which("go"):
        return ""
    return process.capture(["go", "env", name], cwd=Path("/")).stdout.decode().strip()


def _cargo(root: Path, own: Path, setup: Path | None, network: bool) -> Mapping[str, str]:
    """Cargo rebuilds every dependency when its home moves, so it moves only for downloads."""
    env = {} if network else {"CARGO_NET_OFFLINE": "true"}
    if not (root / "Cargo.toml").exists():
        return env
    if own.name == "worker" and "CARGO_TARGET_DIR" in os.environ:
        env["CARGO_TARGET_DIR"] = str(own / "cargo-target")
    fetched = [setup / "cargo"] if setup and (setup / "cargo/registry").exists() else []
    if not network and not fetched:
        return env
    for store in (*fetched, _setting("CARGO_HOME", Path.home() / ".cargo")):
        for name, depth in (("config.toml", 0), ("config", 0), ("bin", 0), ("git", 3), ("registry/index", 6)):
            _link(store / name, own / "cargo" / name, depth)
        for name in ("registry/cache", "registry/src"):
            _link(store / name, own / "cargo" / name, 2)
    return {**env, "CARGO_HOME": str(own / "cargo")}


def _link(source: Path, target: Path, depth: int) -> None:
    """Real folders down to `depth`, and links to what lies there, so that entries can be added."""
    if not source.exists() or target.is_symlink():
        return
    if depth and source.is_dir() and not source.is_symlink():
        for name in os.listdir(source):
            _link(source / name, target / name, depth - 1)
    elif not target.exists() and not source.name.endswith(".lock"):
        with suppress(FileExistsError, NotADirectoryError):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(source.resolve())
