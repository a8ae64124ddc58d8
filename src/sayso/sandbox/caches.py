"""Toolchain caches that confined code may write. Workers and checks each have their own, never the user's."""

import os
from pathlib import Path

from sayso.config import user_folder

_VARIABLES = {
    "UV_CACHE_DIR": "uv",
    "PIP_CACHE_DIR": "pip",
    "npm_config_cache": "npm",
    "YARN_CACHE_FOLDER": "yarn",
    "BUN_INSTALL_CACHE_DIR": "bun",
    "GOCACHE": "go-build",
    "CCACHE_DIR": "ccache",
}


def folder(role: str) -> Path:
    path = user_folder("XDG_CACHE_HOME", ".cache") / "tools" / role
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def variables(home: Path) -> dict[str, str]:
    """Go and Cargo read the user's downloaded packages in place, which needs no write."""
    return {name: str(home / place) for name, place in _VARIABLES.items()}


def installer_variables(home: Path) -> dict[str, str]:
    """Set only for an install, since other commands warn of them or look for the user's environment."""
    pnpm = {"npm_config_store_dir": str(home / "pnpm"), "npm_config_cache_dir": str(home / "pnpm-metadata")}
    return pnpm | {
        "POETRY_CACHE_DIR": str(home / "poetry"),
        "POETRY_VIRTUALENVS_IN_PROJECT": "true",
        "CI": "true",
    }


def _go_modules() -> Path:
    first = os.environ.get("GOPATH", "").partition(os.pathsep)[0]
    return Path(os.environ.get("GOMODCACHE") or Path(first or Path.home() / "go", "pkg", "mod")).absolute()


def users() -> dict[str, Path]:
    """The user's own caches by variable, for a sandbox that can show them and throw the writes away."""
    home = Path.home()
    cache = user_folder("XDG_CACHE_HOME", ".cache").parent
    defaults = {
        "XDG_CACHE_HOME": cache,
        "UV_CACHE_DIR": cache / "uv",
        "npm_config_cache": home / ".npm",
        "CARGO_HOME": home / ".cargo",
        "GRADLE_USER_HOME": home / ".gradle",
    }
    found = {name: Path(os.environ.get(name) or path) for name, path in defaults.items()}
    found |= {"GOMODCACHE": _go_modules(), "MAVEN_USER_HOME": home / ".m2"}
    return {name: path.resolve() for name, path in found.items() if path.is_dir()}
