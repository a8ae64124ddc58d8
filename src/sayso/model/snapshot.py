"""A working tree at one moment."""

from typing import Literal

from msgspec import Struct


class Snapshot(Struct, kw_only=True, omit_defaults=True):
    tree: str  # a git tree of the raw bytes of every file that is not ignored
    head: str | None = None
    branch: str | None = None
    large: dict[str, str] = {}  # fingerprints of the files too big to store


class Change(Struct):
    path: str
    status: Literal["added", "modified", "deleted"]
