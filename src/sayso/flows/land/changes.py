"""Which runs can land, and the exact change that each brings."""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sayso.files import storable
from sayso.flows.land.log import trailers
from sayso.git.core import diffs, index, merges, transfer, trees
from sayso.git.core.repo import Repo, named
from sayso.git.snapshot import scan, snapshots, state
from sayso.model.errors import SaysoError
from sayso.model.record import WORK_KINDS, Record
from sayso.model.snapshot import Snapshot
from sayso.runs import marks
from sayso.runs.store import Store

ACCEPTABLE = ("unproven", "suspect", "refuted", "blocked")


class Candidate(NamedTuple):
    record: Record
    before: Snapshot
    after: Snapshot
    needs: list[str]  # the runs whose changes its base commit holds
    unseen: list[Record]  # the runs that landed after it began


class MergedByHand(SaysoError):
    """The run's worktree has taken in newer commits, so it is to be judged again."""


class Unready(SaysoError):
    """A run that it builds on has to go first."""


class History:
    """The repository's runs, oldest first, and how they follow each other."""

    def __init__(self, store: Store, records: dict[str, Record] | None = None) -> None:
        self.store, self.repo = store, store.repo
        self.records = marks.catch_up(store) if records is None else records
        self._changes: dict[str, trees.Differences] = {}

    def in_place(self, record: Record) -> bool:
        return Path(record.worktree) == self.repo.root

    def lineage(self, record: Record) -> list[Record]:
        """The run, then those that it went on from."""
        parent = self.records.get(record.parent or "") if record.kind in WORK_KINDS else None
        return [record, *(self.lineage(parent) if parent else [])]

    def is_proposed(self, record: Record) -> bool:
        """Whether its work is going home by a pull request."""
        latest = next((each.pull for each in self.lineage(record) if each.pull), None)
        return latest is not None and latest.state != "merged"

    def first(self, record: Record) -> Record:
        """The run that began this piece of work."""
        return next((each for each in reversed(self.lineage(record)) if each.before), record)

    def first_work(self, record: Record) -> str:
        """The tree that the agent left before any merge."""
        unmerged = [each for each in self.lineage(record) if each.after]
        while any(each.onto for each in unmerged[:-1]):
            unmerged.pop(0)
        assert unmerged[0].after
        return unmerged[0].after.tree

    def up_to_date(self, record: Record) -> Record:
        """The run that stands for this one's work, after any merges that were made or tried."""
        while record.failed_update and record.parent in self.records:
            record = self.records[record.parent]
        while (later := self.records.get(record.superseded or "")) and later.onto:
            record = later
        return record

    def needs(self, record: Record, head: str) -> list[str]:
        """The runs whose changes its base holds, newest first. A batch commits those without a verdict."""
        first = self.first(record)
        if not (first.isolated and first.before and first.before.head):
            return []
        marked = trailers(self.repo, f"{head}..{first.before.head}")
        return [run for _, run, verdict in marked if not verdict and not self._is_undo(run)]

    def _is_undo(self, run: str) -> bool:
        return run in self.records and self.records[run].kind == "undo"

    def own_worktree(self, record: Record) -> Repo | None:
        """None if it worked in a checkout or on another machine, or its worktree is gone."""
        if record.isolated and os.path.exists(f"{record.worktree}/.git"):
            with suppress(SaysoError):
                return self.store.tree(record.worktree)
        return None

    def merged_by_hand(self, record: Record, head: str) -> str | None:
        """The newest commit of the branch at `head` that the run's worktree has taken in since it began."""
        worktree = self.own_worktree(record)
        if not (worktree and record.before and record.before.head) or record.superseded:
            return None
        for name in ("MERGE_HEAD", "HEAD"):
            shared = worktree.query("merge-base", name, head)
            if shared and not self.repo.is_ancestor(shared, record.before.head):
                return shared
        return None

    def ready(self, verdicts: Collection[str], dirty: Collection[str]) -> list[Record]:
        """The latest word on each piece of work, if it is still there to land."""
        records, uncommitted = self.records.values(), set(map(storable, dirty))
        is_elsewhere = cache(self._is_on_another_branch)
        return [
            record
            for record in records
            if record.kind in WORK_KINDS
            and record.verdict in verdicts
            and record.changes
            and not record.landed
            if not (record.superseded or record.undone)
            if record.isolated or (self.in_place(record) and uncommitted & {c.path for c in record.changes})
            if not (record.isolated and record.before and is_elsewhere(record.before.head))
        ]

    def _is_on_another_branch(self, commit: str | None) -> bool:
        """A commit that no branch holds was rebased, or made by a batch."""
        if not commit or self.repo.is_ancestor(commit, "HEAD"):
            return False
        holders = self.repo.query("branch", "--format=%(refname)", "--contains", commit) or ""
        return any(not name.startswith("refs/heads/sayso/") for name in holders.split())

    def candidate(
        self, record: Record, accept: Collection[str], landed: Collection[str], head: str
    ) -> Candidate:
        """Raises the reason why the run cannot go onto the commit `head`, which holds the runs `landed`."""
        before, after = record.before, record.after
        if not record.final:
            raise SaysoError(f"it is still {record.state}")
        if record.kind not in (*WORK_KINDS, "check"):
            raise SaysoError(f"a run of the kind `{record.kind}` has no change to land")
        if record.verdict != "proven" and record.verdict not in accept:
            reason = f"its verdict is {record.verdict}, not proven"
            if record.error:
                reason += f" ({record.error.rstrip('.')})"
            if record.verdict in ACCEPTABLE:
                reason += f"; `--accept {record.verdict}` lands it even so"
            raise SaysoError(reason)
        if not (before and after and record.changes):
            raise SaysoError("it changed nothing")
        for path, commit in sorted(after.submodules.items() - before.submodules.items()):
            self._fetch_submodule(record, path, commit)
        self._refuse_ignored(record, before)
        if self.merged_by_hand(record, head):
            raise MergedByHand(f"{record.worktree} has taken in newer commits since the verdict")
        was_merged = any(each.onto for each in self.lineage(record))
        if was_merged and (
            left := merges.unresolved(self.repo, before.tree, after.tree, self.first_work(record))
        ):
            raise merges.Conflict(left)
        needs = self.needs(record, head)
        return Candidate(record, *self.change_of(record, landed), needs, self._unseen(record, needs, head))

    def change_of(self, record: Record, landed: Collection[str]) -> tuple[Snapshot, Snapshot]:
        """The two ends of what the run brings, less what the runs `landed` of its thread have brought."""
        before, after, repo = record.before, record.after, self.repo
        assert before and after
        judged = {change.path for change in record.changes}
        # Status and handoff files are in the snapshots, and are no part of the change.
        if own := [path for path in self._change(record) if storable(path) not in judged]:
            after = replace(after, tree=trees.compose(repo, after.tree, take=(before.tree, own)))
        same_start = [
            each for each in self.lineage(record) if each.before and each.before.head == before.head
        ]
        earlier = next((each for each in same_start if each.id in landed), None)
        if earlier and earlier.after:
            paths = [path for path in self._change(earlier) if path not in own]
            before = replace(before, tree=trees.compose(repo, before.tree, take=(earlier.after.tree, paths)))
        return before, after

    def _refuse_ignored(self, record: Record, before: Snapshot) -> None:
        """Runs of format 1 did not list the ignored files, so one that they add may have been the user's."""
        then = state.load(self.repo, before)
        if then is None or then.ignored is not None:
            return
        added = [path for path, (old, _) in self._change(record).items() if old is None]
        if private := scan.ignored_then(self.repo, before, added):
            raise SaysoError(f"git ignored {named(private)} when the run began; commit the change by hand")

    def _fetch_submodule(self, record: Record, path: str, commit: str) -> None:
        """A worktree has its own clone of each submodule, which alone holds what was committed there."""
        inner, theirs = index.submodule(self.repo, path), Path(record.worktree, path)
        if inner is None:
            raise SaysoError(f"it needs the submodule {path}; add or check out that here, then land again")
        if not inner.commit(commit) and (theirs / ".git").exists():
            transfer.fetch(inner, str(theirs), commit, f"refs/sayso-landed/{record.id}")

    def _unseen(self, record: Record, needs: list[str], head: str) -> list[Record]:
        seen = {*needs, *(each.id for each in self.lineage(record))}
        start = self.first(record).before
        since = trailers(self.repo, f"{start.head}..{head}") if start and start.head else []
        runs = [self.records[run] for _, run, _ in since if run in self.records and run not in seen]
        runs = [run for run in runs if run.kind not in ("undo", "item") and not run.undone]
        return [run for run in runs if not (self.in_place(run) and self.in_place(record))]

    def require_unedited(self, record: Record, now: Snapshot) -> None:
        """`now` is the checkout. A worktree that is gone, or on another machine, cannot have been edited."""
        assert record.after
        if self.in_place(record):
            edited = self._edited_in_place(record, now)
        elif os.path.exists(f"{record.worktree}/.git"):
            tree = Repo.discover(record.worktree)
            if tree.common_dir != self.repo.common_dir:  # a worker's clone on this machine
                return
            changes = diffs.changes(tree, record.after, snapshots.take(tree, since=record.after))
            outputs = (record.outputs.status, record.outputs.handoff)
            edited = [change.path for change in changes if str(tree.root / change.path) not in outputs]
        else:
            return
        if edited and record.superseded:
            raise SaysoError(f"run {record.superseded} went on from it; name that one")
        if edited:
            raise SaysoError(f"{named(edited)} in {record.worktree} was edited since the verdict")

    def _edited_in_place(self, record: Record, now: Snapshot) -> list[str]:
        """Its files, where neither it nor the runs that built on it left them so."""
        judged = {change.path for change in record.changes}
        expected = {path: new for path, (_, new) in self._change(record).items() if storable(path) in judged}
        present = trees.entries(self.repo, now.tree, expected)
        expected = {path: entry for path, entry in expected.items() if present.get(path) != entry}
        runs = list(self.records)
        for later in map(self.records.__getitem__, runs[runs.index(record.id) + 1 :]):
            if later.kind in WORK_KINDS and self.in_place(later) and judged & {c.path for c in later.changes}:
                steps = self._change(later).items()
                expected |= {p: new for p, (old, new) in steps if p in expected and expected[p] == old}
        return [path for path, entry in expected.items() if present.get(path) != entry]

    def _change(self, record: Record) -> trees.Differences:
        if record.id not in self._changes and record.before and record.after:
            self._changes[record.id] = trees.differences(self.repo, record.before.tree, record.after.tree)
        return self._changes.get(record.id, {})
