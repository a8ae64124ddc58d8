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
