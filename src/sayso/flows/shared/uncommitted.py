"""Work that the user had not committed when a run began, and that is gone at its end."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from sayso.backups import staging
from sayso.files import storable
from sayso.git.core import diffs, trees
from sayso.git.core.repo import LITERAL, Repo
from sayso.model.snapshot import Fate, Loss, Snapshot

_SHOWN = 12  # lines
_ALIKE = 0.75  # a line that is this close to the user's is theirs, edited
_COMPARED = 200  # lines that are searched for such a likeness
_MAX_LINES = 20_000
_RECENT_COMMITS = 4


class Hunk(NamedTuple):
    start: int  # in the committed text
    removed: list[str]
    added: list[str]


def lost_work(repo: Repo, before: Snapshot, after: Snapshot) -> Iterator[Loss]:
    """Tracked files in which the user's edits gave way to the committed text."""
    changes = diffs.changes(repo, before, after)
    edited = [change.path for change in changes if change.status == "modified"]
    if not (before.head and edited):
        return
    committed, start = trees.read(repo, before.head, edited), trees.read(repo, before.tree, edited)
    dirty = [path for path in committed if path in start and _lines(start[path]) != _lines(committed[path])]
    if not dirty:
        return
    end = trees.read(repo, after.tree, [change.path for change in changes])
    for path in dirty:
        base, final = _lines(committed[path]), _lines(end.get(path, b""))
        users = [hunk for hunk in _hunks(base, _lines(start[path])) if hunk.added]
        # Lines that the run moved to another file are not gone.
        arrived: Counter[str] = Counter()
        for other, content in end.items():
            arrived += Counter(_lines(content)) - Counter(
                base if other == path else _lines(start.get(other, b""))
            )
        agents = _hunks(base, final)
        gone = [hunk for hunk in users if not _survives(hunk.added, arrived) and _is_reverted(hunk, agents)]
        if not (gone := _never_committed(repo, before.head, path, gone)):
            continue
        # Where the user's one edit was the fault, taking it back is the whole fix.
        is_the_fix = len(users) == 1 and final == base and len(changes) == 1
        how: Fate = "reset" if gone == users and not is_the_fix else "changed"
        yield Loss("work", storable(path), how, detail=_shown(line for hunk in gone for line in hunk.added))


def lost_staging(repo: Repo, before: Snapshot, after: Snapshot) -> Iterator[Loss]:
    """Files with lines that only the index held, and that it holds no longer."""
    was, now = staging.staged(repo, before), staging.staged(repo, after)
    blobs = {}
    for path, entry in was.items():
        if entry and entry != now.get(path) and not entry.endswith("unmerged"):
            blobs[path] = entry.split()[1]
    if not blobs:
        return
    elsewhere = filter(None, [before.head, before.tree, after.head, after.tree])
    versions = [trees.read(repo, tree, blobs) for tree in elsewhere]
    for path, content in trees.blobs(repo, blobs):
        held = {line for version in versions for line in _lines(version.get(path, b""))}
        if gone := [line for line in _lines(content) if line not in held]:
            # `git add` of a later version is ordinary work, where `git reset` is not.
            is_replaced = path in now or before.head != after.head
            yield Loss("staged", storable(path), "changed" if is_replaced else "reset", detail=_shown(gone))


def _never_committed(repo: Repo, head: str, path: str, hunks: list[Hunk]) -> list[Hunk]:
    """Lines that a recent commit holds are not lost, as when the user commits between two turns."""
    if not hunks:
        return []
    recent = repo.text("rev-list", f"-{_RECENT_COMMITS}", head, "--", path, env=LITERAL).split()
    held: set[str] = set()
    for commit in recent[1:]:
        held.update(_lines(trees.read(repo, commit, [path]).get(path, b"")))
    return [hunk for hunk in hunks if not held.issuperset(hunk.added)]


def _lines(content: bytes) -> list[str]:
    """Without blank lines and spacing, which a formatter may change."""
    if b"\0" in content:
        return []
    lines = (" ".join(line.split()) for line in content.decode(errors="replace").splitlines())
    return [line for line in lines if line]


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    if max(len(old), len(new)) > _MAX_LINES:
        return []
    operations = SequenceMatcher(None, old, new).get_opcodes()
    return [Hunk(a, old[a:b], new[c:d]) for tag, a, b, c, d in operations if tag != "equal"]


def _survives(lines: list[str], arrived: Counter[str]) -> bool:
    """Whether a good part of them is among the lines that arrived, as it was or edited."""
    worded = [line for line in lines if any(map(str.isalnum, line))][:_COMPARED]
    candidates = [line[:_COMPARED] for line in arrived][:_COMPARED]
    found = 0
    for line in worded:
        found += line in arrived or bool(get_close_matches(line[:_COMPARED], candidates, 1, _ALIKE))
    return 3 * found >= len(worded)


def _is_reverted(users: Hunk, agents: list[Hunk]) -> bool:
    """False where the run wrote something of its own in the place of a short edit, as of a stub."""
    if len(users.added) > 1:
        return True
    end = users.start + len(users.removed)
    for hunk in agents:
        hunk_end = hunk.start + len(hunk.removed)
        overlaps = hunk.start < end and users.start < hunk_end
        grows_there = hunk.start <= end and users.start <= hunk_end and len(hunk.added) > len(hunk.removed)
        if (users.removed and overlaps) or grows_there:
            return False
    return True


def _shown(lines: Iterable[str]) -> str:
    listed = [f"- {line[:200]}" for line in lines]
    more = [f"and {len(listed) - _SHOWN:,} more lines"] if len(listed) > _SHOWN else []
    return "\n".join(listed[:_SHOWN] + more)
