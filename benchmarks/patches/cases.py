"""The committed list of cases, and the repository that each starts from."""

import os
import tempfile
from pathlib import Path

import msgspec

from .cache import SNAPSHOTS, git
from .data import Patch, patches

LIST = Path(__file__).with_name("cases.json")
HALVES = ("tuning", "untouched")


class Case(msgspec.Struct, kw_only=True, omit_defaults=True):
    name: str
    """The instance's id."""
    agent: str
    half: str = ""
    base: str
    """A commit, or a release's version."""
    tests: list[str]
    deselected: list[str] = []
    """Tests of those files that fail before the patch."""

    @property
    def patch(self) -> Patch:
        return patches()[self.name, self.agent]

    @property
    def check(self) -> str:
        return self.patch.project.command(self.tests, self.deselected)

    @property
    def snapshot(self) -> Path:
        """A bare repository whose one commit is the tree before the patch."""
        return SNAPSHOTS / f"{self.patch.project.name}-{self.base}"

    def prepare(self) -> None:
        self.patch.project.programs()
        if self.snapshot.exists():
            return
        SNAPSHOTS.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=SNAPSHOTS) as temp:
            tree = Path(temp, "tree")
            self.patch.project.write_tree(self.base, tree)
            commands = (
                "init --quiet --initial-branch=main",
                # A project may hold files that it ignores. The threshold sends every file into one pack.
                "-c core.bigFileThreshold=0 -c pack.compression=0 add --force --all",
                "-c user.name=benchmark -c user.email=benchmark@example.com -c gc.auto=0 commit -qm Snapshot",
                "config core.bare true",
            )
            for command in commands:
                git(tree, *command.split(), GIT_CONFIG_GLOBAL=os.devnull)
            (tree / ".git").rename(self.snapshot)

    def build(self, repo: Path, diff: str) -> None:
        """A repository with no history, and the diff as uncommitted work."""
        git(repo.parent, "clone", "--quiet", str(self.snapshot), str(repo), GIT_CONFIG_GLOBAL=os.devnull)
        git(repo, "remote", "remove", "origin")
        git(repo, "config", "user.name", "benchmark")
        git(repo, "config", "user.email", "benchmark@example.com")
        apply(diff, repo)


class Dropped(msgspec.Struct):
    name: str
    agent: str
    reason: str


class Selection(msgspec.Struct):
    cases: list[Case]
    dropped: list[Dropped]


def load_cases() -> list[Case]:
    return msgspec.json.decode(LIST.read_bytes(), type=Selection).cases


def apply(diff: str, tree: Path, *flags: str) -> None:
    # Django's cases start from a release, where nearby lines may differ and later release notes are missing.
    arguments = ["apply", "--whitespace=nowarn", "-C1", "--exclude=docs/*.txt", *flags]
    # Below another repository, git would take the diff's paths from that one's root, and skip them all.
    git(tree, *arguments, stdin=diff, GIT_CEILING_DIRECTORIES=str(tree.parent))
