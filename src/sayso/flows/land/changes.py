"""Which runs can land, and the exact change that each brings."""

import os
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sayso.files import storable
from sayso.git.audit import RUN_TRAILER
from sayso.git.core import diffs, index, transfer, trees
from sayso.git.core.repo import Repo, named, split
from sayso.git.snapshot import scan, snapshots, state
from sayso.model.errors import SaysoError
from sayso.model.record import WORK_KINDS, Record
from sayso.model.snapshot import Snapshot
from sayso.runs import marks
from sayso.runs.store import Store

ACCEPTABLE = ("unproven", "suspect", "refuted", "blocked")
VERDICT_TRAILER = "Sayso-Verdict"


class Candidate(NamedTuple):
    record: Record
    before: Snapshot
    after: Snapshot
    needs: list[str]  # the runs whose changes its base commit holds
    unseen: list[Record]  # the runs that landed after it began


class History:
    """The repository's runs, oldest first, and how they follow each other."""

    def __init__(self, store: Store) -> None:
        self.repo = store.repo
        self.records = marks.catch_up(store)
        self._changes: dict[str, trees.Differences] = {}

    def in_place(self, record: Record) -> bool:
        return Path(record.worktree) == self.repo.root

    def lineage(self, record: Record) -> list[Record]:
        """The run, then those that it went on from."""
        parent = self.records.get(record.parent or "") if record.kind in WORK_KINDS else None
        return [record, *(self.lineage(parent) if parent else [])]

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

    def candidate(self, record: Record, accept: Collection[str], landed: Collection[str]) -> Candidate:
        """Raises the reason why the run cannot land on any branch."""
        before, after, repo = record.before, record.after, self.repo
        if not record.final:
            raise SaysoError(f"it is still {record.state}")
        if record.kind not in (*WORK_KINDS, "check"):
            raise SaysoError(f"a run of the kind `{record.kind}` has no change to land")
        if record.verdict != "proven" and record.verdict not in accept:
            reason = f"its verdict is {record.verdict}, not proven"
            if record.verdict == "suspect" and record.error:
                reason += f" ({record.error.rstrip('.')})"
            if record.verdict in ACCEPTABLE:
                reason += f"; `--accept {record.verdict}` lands it even so"
            raise SaysoError(reason)
        if not (before and after and record.changes):
            raise SaysoError("it changed nothing")
        for path, commit in sorted(after.submodules.items() - before.submodules.items()):
            self._fetch_submodule(record, path, commit)
        self._refuse_ignored(record, before)
        judged = {change.path for change in record.changes}
        # Status and handoff files are in the snapshots, and are no part of the change.
        if own := [path for path in self._change(record) if storable(path) not in judged]:
            after = replace(after, tree=trees.compose(repo, after.tree, take=(before.tree, own)))
        earlier = next((each for each in self.lineage(record) if each.id in landed), None)
        if earlier and earlier.after:
            paths = [path for path in self._change(earlier) if path not in own]
            before = replace(before, tree=trees.compose(repo, before.tree, take=(earlier.after.tree, paths)))
        # A batch commits a task's predecessors without a verdict.
        base = trailers(repo, f"HEAD..{before.head}") if before.head and record.isolated else []
        needs = [run for _, run, verdict in base if not verdict]
        return Candidate(record, before, after, needs, self._unseen(record, before, needs))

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

    def _unseen(self, record: Record, before: Snapshot, needs: list[str]) -> list[Record]:
        seen = {*needs, *(each.id for each in self.lineage(record))}
        since = trailers(self.repo, f"{before.head}..HEAD") if before.head else []
        runs = (self.records[run] for _, run, _ in since if run in self.records and run not in seen)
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


def trailers(repo: Repo, *revisions: str) -> list[Sequence[str]]:
    """The commit, the run and the verdict of each commit that names a run."""
    fields = (
        f"%(trailers:key={key},valueonly,unfold,separator=%x2C)" for key in (RUN_TRAILER, VERDICT_TRAILER)
    )
    options = ("-z", "--ignore-missing", f"--grep=^{RUN_TRAILER}: ", f"--format=%H%n{'%n'.join(fields)}")
    return [entry.split("\n") for entry in split(repo.git("log", *options, *revisions, "--"))]
