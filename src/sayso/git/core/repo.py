"""A working tree, and the one way to call git."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from sayso import process
from sayso.files import storable
from sayso.model.errors import RunError, UsageError

# These say how to reach a remote or who the user is; all other GIT_* variables redirect git.
_HARMLESS = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EXEC_PATH")
_CONFIG_FILES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")
_QUIET = [
    word
    for setting in (
        "core.hooksPath=/dev/null",
        "core.fsmonitor=false",
        "gc.auto=0",
        "maintenance.auto=false",
        "log.showSignature=false",
        "submodule.recurse=false",
    )
    for word in ("-c", setting)
]

LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}
MAX_PATHSPECS = 200  # git tries each on every path, so beyond this a whole listing is quicker


def split(output: bytes) -> list[str]:
    """The fields of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def join(fields: Iterable[str]) -> bytes:
    """Input for `-z`."""
    return os.fsencode("".join(f"{field}\0" for field in fields))


def groups(paths: Sequence[str], size: int = MAX_PATHSPECS) -> list[Sequence[str]]:
    """The paths, as many at a time as one call should take."""
    return [paths[start : start + size] for start in range(0, len(paths), size)]


def named(paths: Iterable[str], limit: int = 5) -> str:
    """A few of the paths, for a message."""
    names = sorted(paths)
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return storable(", ".join(names[:limit])) + more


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


def _checked(
    command: str, result: CompletedProcess[bytes], answers: tuple[int, ...]
) -> CompletedProcess[bytes]:
    if result.returncode not in answers:
        raise RunError(f"git {command} failed: {result.stderr.decode(errors='replace').strip()}")
    return result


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
        paths = found.stdout.split(b"\n")[:-1]
        if len(paths) != len(cls._fields):
            raise UsageError("sayso needs git 2.38 or later, and a repository with no line break in its path")
        return cls(*(Path(os.fsdecode(path)) for path in paths))

    @property
    def home(self) -> Path:
        """Where sayso keeps everything about this repository."""
        return self.common_dir / "sayso"

    def git(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        return _checked(arguments[0], call(self.root, *arguments, stdin=stdin, env=env), (0,)).stdout

    def ask(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> tuple[bool, bytes]:
        """For the commands whose exit code 1 is an answer."""
        result = _checked(arguments[0], call(self.root, *arguments, stdin=stdin, env=env), (0, 1))
        return result.returncode == 0, result.stdout

    def text(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.git(*arguments, stdin=stdin, env=env)).rstrip("\n")

    def query(self, *arguments: str) -> str | None:
        """The output, or None where git answers no."""
        result = call(self.root, *arguments)
        return None if result.returncode else os.fsdecode(result.stdout).rstrip("\n")

    def branch(self) -> str | None:
        ref = self.query("symbolic-ref", "-q", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def commit(self, rev: str) -> str | None:
        """The commit that `rev` names, if any."""
        return self.query("rev-parse", "-q", "--verify", "--end-of-options", f"{rev}^{{commit}}")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.query("merge-base", "--is-ancestor", older, newer) is not None

    def status(self) -> str:
        from sayso.git.core import settings

        env = settings.without_planted_filters(self, {"color.status": "false", "status.branch": "false"})
        return self.git("status", "--short", env=env).decode(errors="replace")
