"""A working tree, and the one way to call git."""

import os
from collections.abc import Mapping
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from sayso import process
from sayso.model.errors import RunError, UsageError

# These say how to reach a remote or who the user is; all other GIT_* variables redirect git.
_HARMLESS = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH")
_CONFIG_FILES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_QUIET = ("-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "gc.auto=0")


def environment() -> dict[str, str]:
    """The user's variables, less those that would point git at another repository or index."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_HARMLESS + _CONFIG_FILES)
    }


def call(
    cwd: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> CompletedProcess[bytes]:
    ours = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_REPLACE_OBJECTS": "1"}
    return process.capture(
        ["git", *_QUIET, *arguments], cwd=cwd, env={**environment(), **ours, **(env or {})}, stdin=stdin
    )


class Repo(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path

    @classmethod
    def discover(cls, start: Path | str | None = None) -> "Repo":
        start = Path(start or ".")
        if not start.is_dir():
            raise UsageError(f"{start} is not a folder")
        found = call(
            start, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"
        )
        if found.returncode:
            cause = found.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise UsageError(f"sayso needs a git working tree, and {start.absolute()} is not in one: {cause}")
        return cls(*(Path(os.fsdecode(line)) for line in found.stdout.splitlines()))

    @property
    def home(self) -> Path:
        """Where sayso keeps everything about this repository."""
        return self.common_dir / "sayso"

    def git(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        result = call(self.root, *arguments, stdin=stdin, env=env)
        if result.returncode:
            raise RunError(f"git {arguments[0]} failed: {result.stderr.decode(errors='replace').strip()}")
        return result.stdout

    def text(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.git(*arguments, stdin=stdin, env=env)).rstrip("\n")

    def query(self, *arguments: str) -> str | None:
        """The output, or None where git answers no."""
        result = call(self.root, *arguments)
        return None if result.returncode else os.fsdecode(result.stdout).rstrip("\n")

    def branch(self) -> str | None:
        return self.query("symbolic-ref", "--short", "-q", "HEAD")

    def status(self) -> str:
        return self.git("-c", "color.status=false", "status", "--short").decode(errors="replace")
