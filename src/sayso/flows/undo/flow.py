"""Putting back the paths that a run changed. An undo is a run too, so it can be undone."""

import shlex
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sayso.files import storable
from sayso.flows.shared import ignored_backups, workspace
from sayso.git import audit
from sayso.git.core import diffs, disk
from sayso.git.core.repo import Repo
from sayso.git.snapshot import ignored, restore
from sayso.languages.files import is_cache
from sayso.model.errors import SaysoError
from sayso.model.record import Record
from sayso.model.snapshot import LOCAL_KINDS, Snapshot
from sayso.model.verdict import Finding
from sayso.parsing.paths import matches
from sayso.runs import journal
from sayso.runs.run import Run

_NAMED = 20  # ignored files that get a finding each


class UndoRequest(Struct):
    target: str
    everything: bool


class Plan(NamedTuple):
    paths: list[str]
    notes: list[Finding]


def advance(run: Run) -> None:
    request = run.request(UndoRequest)
    target = run.store.read(request.target)
    assert target.before
    workspace.enter(run, isolated=False)
    before = run.snapshot("before", since=target.after)
    run.note(before=before)
    plan = plan_undo(run.repo, target, before, request.everything)
    ignored_notes = ignored_writes(run.repo, target)  # while the run's own ignore rules still stand
    source = target.before
    left = run.step(
        "effect", "restore", list[str], lambda: restore.restore(run.repo, source, plan.paths, before)
    )
    after = run.snapshot("after", since=source)
    touched = set(plan.paths)
    changes = [change for change in diffs.changes(run.repo, before, after) if change.path in touched]
    run.note(
        after=after,
        changes=changes,
        findings=plan.notes
        + ignored_notes
        + [_left("no-copy", path, "has no stored copy, so it is left as it is") for path in left],
    )


def plan_undo(repo: Repo, target: Record, now: Snapshot, everything: bool) -> Plan:
    """What to put back and what to leave, or a refusal that names each file edited since."""
    before, after = target.before, target.after
    assert before and after
    recorded = {change.path for change in target.changes}
    still_different = {change.path for change in diffs.changes(repo, before, now)}
    notes: list[Finding] = []
    paths: list[str] = []
    for path in (change.path for change in diffs.changes(repo, before, after)):
        if storable(path) not in recorded or path not in still_different:
            continue
        if path in before.large or path in after.large or path in now.large:
            notes.append(_left("too-large", path, "is too large for a snapshot, so it is left as it is"))
        elif not everything and _may_be_the_users(target, storable(path)):
            why = f"may be your own save, so it is left; `sayso undo {target.id} --all` takes it too"
            notes.append(_left("not-claimed", path, why))
        else:
            paths.append(path)
    if conflicts := _conflicts(paths, {change.path for change in diffs.changes(repo, after, now)}):
        raise SaysoError(f"nothing was undone, because these changed after the run: {', '.join(conflicts)}")
    notes += [
        Finding(code="not-undone", level="note", message=f"not undone: {each.what}", detail=each.reversal)
        for each in audit.disturbances(repo, before, after, read_only=True)
        if each.kind in LOCAL_KINDS
    ]
    for path, commit in sorted(before.submodules.items()):
        if commit != after.submodules.get(path, commit) == now.submodules.get(path):
            message = f"not undone: the submodule {path} moved to commit {after.submodules[path][:12]}"
            back = shlex.join(["git", "-C", path, "reset", commit])
            notes.append(Finding(code="not-undone", level="note", message=message, detail=back))
    return Plan(paths, notes)


def ignored_writes(repo: Repo, target: Record) -> list[Finding]:
    """Name the ignored files that changed while an agent worked, with the copies that are kept of them."""
    if target.kind not in ("task", "delegate") or not (target.before and target.after):
        return []
    folder = Path(target.dir)
    # A delegate's `before` moves on with each question.
    ended = (entry for entry in journal.read(folder) if isinstance(entry, journal.Ended))
    times = [each.result.get("time") for each in ended if each.name.startswith("snapshot/")]
    start = replace(target.before, time=min(filter(None, [target.before.time, *times]), default=0))
    if written := set(ignored.written_since(repo, start)):
        written -= set(ignored.written_since(repo, target.after))
    copied = ignored_backups.changed(repo.root, folder)
    gone = ignored_backups.gone(repo.root, folder) - {change.path for change in target.changes} - set(copied)
    uncopied = sorted(gone) + sorted(written - set(copied))
    rest = [path for path in uncopied if not any(map(is_cache, path.split("/")))]
    why = "changed during the run, and is in no snapshot, so it is left as it is"
    lost = "was there when the run began and is gone; it is in no snapshot, so it cannot be put back"
    notes = [_left("ignored", path, lost if path in gone else why) for path in [*copied, *rest][:_NAMED]]
    for note in notes[: len(copied)]:
        note.message += "; this puts back its earlier version"
        note.detail = shlex.join(
            ["cp", "-p", f"{folder / ignored_backups.FOLDER}/{note.path}", f"{repo.root}/{note.path}"]
        )
    if more := [*copied, *rest][_NAMED:]:
        places = ", ".join(sorted({path.split("/")[0] for path in more})[:_NAMED])
        copies = (
            f"; earlier versions are in {folder / ignored_backups.FOLDER}" if len(copied) > _NAMED else ""
        )
        notes.append(_left("ignored", None, f"{len(more):,} more such files are left, in {places}{copies}"))
    return notes


def _left(code: str, path: str | None, why: str) -> Finding:
    return Finding(code=code, level="note", path=path, message=why)


def _may_be_the_users(target: Record, path: str) -> bool:
    if path in target.doubtful:
        return True
    if target.isolated or target.report is None or target.kind != "task":
        return False
    claims = target.report.files_changed
    return path not in claims and not any(matches(path, claim) for claim in claims)


def _conflicts(paths: list[str], edited: set[str]) -> list[str]:
    """Edited since, or in the way: a new file where a folder must return, or the reverse."""

    wanted = set(paths)
    needed = wanted.union(*map(disk.parents, paths))
    return sorted(path for path in edited if path in needed or wanted.intersection(disk.parents(path)))
