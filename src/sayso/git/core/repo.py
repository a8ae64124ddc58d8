"""A working tree, and the one way to call git."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from subprocess import CompletedProcess
from typing import NamedTuple

from sayso import process
from sayso.files import storable, write_atomically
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

# These commands see the store, and write their objects there. Any other sees the user's objects alone,
# so that no ref of the user's can come to name an object that only the store has.
_WRITING = {"hash-object", "mktree", "commit-tree", "merge-tree"}
_READING = {
    *("archive", "blame", "cat-file", "diff", "diff-index", "diff-tree", "grep", "log", "ls-tree"),
    *("merge-base", "pack-objects", "rev-list", "rev-parse", "show"),
}

OLD_REFS = "refs/sayso"  # format 1 pinned snapshots here, in the user's own repository
LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}
MAX_PATHSPECS = 200  # git tries each on every path, so beyond this a whole listing is quicker


def split(output: bytes) -> list[str]:
    """The fields of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def join(fields: Iterable[str]) -> bytes:
    """Input for `-z`."""
    return os.fsencode("".join(f"{field}\0" for field in fields))


def lines(fields: Iterable[str]) -> bytes:
    """Input for the commands that read a name from each line."""
    return os.fsencode("".join(f"{field}\n" for field in fields))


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

    @property
    def store(self) -> Path:
        """sayso's own git repository, for all that the user has not committed."""
        return self.home / "store"

    @property
    def upgraded_file(self) -> Path:
        return self.store / "upgraded"

    def may_hold_format_1(self) -> bool:
        """An older sayso may have been at work again since the upgrade."""
        return not self.upgraded_file.exists() or (self.common_dir / OLD_REFS).exists()

    def make_store(self) -> dict[str, str]:
        """Gives the variables with which git writes its objects in the store, and reads the user's too."""
        objects = self.store / "objects"
        if not (objects / "info/alternates").exists():
            self.home.mkdir(mode=0o700, exist_ok=True)
            for folder in (objects / "pack", self.store / "linked", self.store / "refs"):
                folder.mkdir(parents=True, exist_ok=True)
            # Relative, so that a copy of the repository reads its own objects.
            users = os.path.relpath(self.common_dir / "objects", objects.resolve())
            write_atomically(objects / "info/alternates", lines([users, "../linked"]))
        return {"GIT_OBJECT_DIRECTORY": str(objects)}

    def _call(
        self, arguments: Sequence[str], stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> CompletedProcess[bytes]:
        env = env or {}
        command = next(word for word in arguments if not word.startswith("-") and "=" not in word)
        reads = command in _READING or "GIT_INDEX_FILE" in env  # an index of sayso's own may name anything
        if "GIT_OBJECT_DIRECTORY" not in env and (command in _WRITING or (reads and self._has_store())):
            env = {**env, **self.make_store()}
        return call(self.root, *arguments, stdin=stdin, env=env)

    def _has_store(self) -> bool:
        return os.path.exists(f"{self.common_dir}/sayso/store/objects/info/alternates")

    def git(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        return _checked(arguments[0], self._call(arguments, stdin, env), (0,)).stdout

    def ask(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> tuple[bool, bytes]:
        """For the commands whose exit code 1 is an answer."""
        result = _checked(arguments[0], self._call(arguments, stdin, env), (0, 1))
        return result.returncode == 0, result.stdout

    def text(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.git(*arguments, stdin=stdin, env=env)).rstrip("\n")

    def query(self, *arguments: str) -> str | None:
        """The output, or None where git answers no."""
        result = self._call(arguments)
        return None if result.returncode else os.fsdecode(result.stdout).rstrip("\n")

    def branch(self) -> str | None:
        ref = self.query("symbolic-ref", "-q", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def commit(self, rev: str) -> str | None:
        """The commit that `rev` names, if any."""
        return self.query("rev-parse", "-q", "--verify", "--end-of-options", f"{rev}^{{commit}}")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.query("merge-base", "--is-ancestor", older, newer) is not None
