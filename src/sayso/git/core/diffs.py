"""What differs between two snapshots."""

from collections.abc import Iterable
from functools import lru_cache

from sayso.git.core import shadow, trees
from sayso.git.core.repo import LITERAL, Repo, groups
from sayso.model.snapshot import Change, Snapshot

_differences = lru_cache(maxsize=1)(trees.differences)  # a run asks about one pair of trees several times


def changes(repo: Repo, before: Snapshot, after: Snapshot) -> list[Change]:
    """Sorted by path. A rename is a deletion and an addition."""
    stored = _differences(repo, before.tree, after.tree)
    unstored = {path for path, _ in before.large.items() ^ after.large.items()}
    found = []
    for path in sorted(stored.keys() | unstored):
        old, new = stored.get(path, (None, None))
        was, stays = old or path in before.large, new or path in after.large
        found.append(Change(path, "modified" if was and stays else "deleted" if was else "added"))
    return found


def patch(repo: Repo, before: Snapshot, after: Snapshot, paths: Iterable[str] = ()) -> bytes:
    """A unified diff of the stored files, or of those at or under `paths`.

    It is made away from the working tree, where an attribute could pass a source file off as binary.
    """
    if before.tree == after.tree:
        return b""
    config = {"core.quotePath": "false"}
    with shadow.temporary(repo, trees.is_sha256(after.tree), config) as plain:
        command = ("diff-tree", "-r", "-p", "--no-renames", before.tree, after.tree, "--")
        return b"".join(plain.git(*command, *group, env=LITERAL) for group in groups(sorted(paths)) or [[]])
