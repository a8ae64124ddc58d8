"""A working tree at one moment."""

from typing import Literal, NamedTuple

from msgspec import Struct

DisturbanceKind = Literal[
    "hooks", "config", "exclude", "history", "head", "index", "remote-refs", "branch-config", "other-checkout"
]
# The kinds that a fetch, or work in another checkout, cannot explain.
LOCAL_KINDS = ("hooks", "config", "exclude", "history", "head", "index")


class Snapshot(Struct, kw_only=True, omit_defaults=True):
    tree: str  # a git tree of the raw bytes of every file that is not ignored
    head: str | None = None
    branch: str | None = None
    large: dict[str, str] = {}  # fingerprints of the files that are too big to store, or unreadable
    submodules: dict[str, str] = {}  # the commit that each has checked out; `tree` holds their files
    time: int = 0  # in nanoseconds; 0 for a snapshot of a commit
    state: str | None = None  # names the file that says how git itself stood
    settings: str | None = None  # a digest of git's hooks, config and excludes
    backup: str | None = None  # names the list of the files that are kept beside `tree`, such as ignored ones


class Hunk(NamedTuple):
    """The lines that one edit took out of a file and put into it, counted from 1."""

    removed: range
    added: range


class Change(Struct):
    path: str
    status: Literal["added", "modified", "deleted"]


class Disturbance(Struct):
    """A change to the repository that is not a change to its files."""

    kind: DisturbanceKind
    what: str
    reversal: str | None = None  # a command for the user, never run by sayso


Fate = Literal["deleted", "overwritten", "reset", "aborted", "changed", "removed", "finished"]


class Loss(Struct):
    """Something that a run did to the user's data, and that its diff does not show."""

    # An ignored or large file, a nested repository, a merge or the like, staged lines, uncommitted lines.
    kind: Literal["file", "repository", "operation", "staged", "work"]
    path: str  # for an operation, its name
    how: Fate
    kept: bool = True  # undo has a copy
    detail: str | None = None  # the lines that went

    @property
    def destroys(self) -> bool:
        """Whether content is gone, as against added to, moved or carried through."""
        return self.how in ("deleted", "overwritten", "reset", "aborted")
