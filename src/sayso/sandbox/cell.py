"""What one confined command may see and do."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from sayso.model.config import Grants


class Cell(NamedTuple):
    tree: Path  # the folder that it may write
    seen_as: Path  # where it sees that folder; another path only where `Confinement.mounts`
    cwd: Path
    temp: Path
    grants: Grants
    writable: list[Path]  # caches and granted paths
    read_only: list[Path]  # even inside the tree
    hidden: list[Path]
    layered: list[Path]  # seen as they are, with writes thrown away; only where `Confinement.mounts`
    needed: list[str]  # texts that name paths which it must see, such as its variables
    stand_ins: Mapping[Path, Path] = {}  # a hidden file, and what bubblewrap shows in its place
    sockets_until: float = float("inf")  # the host's sockets are covered if they were made by this time


class Confinement(NamedTuple):
    name: str
    wrap: Callable[[Cell, list[str]], AbstractContextManager[list[str]]]
    mounts: bool = False  # it can show one folder at another's path, and lay a throw-away layer over one
