"""What a worktree or a record holds of which there is no other copy."""

import filecmp
import stat
from pathlib import Path

from sayso.backups import contents, manifest, rebuildable, scan
from sayso.flows.shared import losses
from sayso.flows.undo.plan import MAYBE_YOURS
from sayso.git.core import trees
from sayso.git.core.repo import Repo
from sayso.git.snapshot import ignored
from sayso.model.config import Config
from sayso.model.record import Record
from sayso.parsing.paths import matches
from sayso.runs.pins import pinned


def in_worktree(tree: Repo, first: Record) -> list[str]:
    """The ignored files that no tool made, and that the checkout lacks. `first` made the worktree."""
    from_setup = _made_by_setup(tree, first)
    only = []
    for root in ignored.present(tree):
        if rebuildable.is_output(tree.root / root):
            continue
        found = scan.Found(tree, root)
        if found.crowded or found.unreadable or found.worktrees:
            only.append(root)
        for path, status in found.files.items():
            if not (stat.S_ISREG(status.st_mode) and status.st_size):
                continue
            file, twin = tree.root / path, Path(first.checkout, path)
            if twin.is_file() and not twin.samefile(file) and filecmp.cmp(file, twin, shallow=False):
                continue
            if path not in from_setup or contents.hash_of(file) != from_setup[path]:
                only.append(path)
    return only


def _made_by_setup(tree: Repo, first: Record) -> dict[str, str | None]:
    backup = manifest.of(tree, first.before)
    if not backup.files or first.kind != "task":  # a delegate's start moves on with what the user does
        return {}
    copied = pinned(Path(first.dir), "config", Config).worktree.copy
    return {
        path: file.content
        for path, file in backup.files.items()
        if not any(matches(path, pattern) for pattern in copied)
    }


def in_record(repo: Repo, record: Record) -> list[str]:
    """The user's data that a failed run destroyed, or that an undo took away on a guess."""
    if record.kind == "undo":
        is_a_guess = any(finding.code == MAYBE_YOURS for finding in record.findings)
        return [change.path for change in record.changes if is_a_guess and change.status != "added"]
    before, after = record.before, record.after
    if not (record.state == "failed" and before and after and before.time):
        return []
    if record.isolated and not record.parent:
        return []
    if Path(record.worktree).is_dir():
        repo = repo._replace(root=Path(record.worktree))
    destroyed = [loss.path for loss in losses.between(repo, before, after) if loss.destroys and loss.kept]
    deleted = [change.path for change in record.changes if change.status == "deleted"]
    at_start = trees.entries(repo, before.tree, deleted)
    committed = trees.entries(repo, before.head, deleted) if before.head else {}
    return destroyed + [path for path, entry in at_start.items() if committed.get(path) != entry]
