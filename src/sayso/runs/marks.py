"""What a later run means for the one that it follows: it supersedes, undoes or reviews it.

The earlier run's own record is marked, so that every view has it without reading other runs.
"""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from sayso.model.errors import SaysoError
from sayso.model.record import WORK_KINDS, Outputs, Record
from sayso.runs.lifecycle import reopen
from sayso.runs.store import Store

Marks = dict[str, dict[str, Any]]  # new fields, by run
Lookup = Callable[[str | None], Record | None]


def note(store: Store, run_id: str, **fields: Any) -> Record:
    """Set fields of a run that has ended."""
    with closing(reopen(store, run_id)) as run:
        if any(getattr(run.record, name) != value for name, value in fields.items()):
            run.note(**fields)
        return run.record


def pass_on(store: Store, later: Record) -> None:
    """Mark the runs that this one follows. Where one is busy, `catch_up` does it later."""

    def lookup(run_id: str | None) -> Record | None:
        return store.peek(run_id) if run_id and (store.runs / run_id).is_dir() else None

    with suppress(SaysoError, OSError):
        for run_id, fields in _marks_of(later, lookup).items():
            note(store, run_id, **fields)


def catch_up(store: Store) -> dict[str, Record]:
    """Every run, oldest first, with the marks that a kill or an older sayso left out."""
    stored = {record.id: record for record in reversed(list(store.records()))}
    records = dict(stored)
    due: Marks = {}
    for later in stored.values():
        for run_id, fields in _marks_of(later, lambda run_id: records.get(run_id or "")).items():
            records[run_id] = replace(records[run_id], **fields)
            due[run_id] = due.get(run_id, {}) | fields
    for run_id, fields in due.items():
        if records[run_id] != stored[run_id] and stored[run_id].final:
            with suppress(SaysoError, OSError):
                note(store, run_id, **fields)
    return records


def _marks_of(later: Record, lookup: Lookup) -> Marks:
    earlier = lookup(later.parent)
    if earlier is None:
        return {}
    if later.kind in WORK_KINDS:
        return _superseded(earlier, later, lookup) if later.after and not later.failed_update else {}
    if later.kind == "undo":
        return _undone(later, lookup) if later.state == "completed" else {}
    while earlier and earlier.kind == "review":  # a review that was resumed
        earlier = lookup(earlier.parent)
    if later.kind == "review" and earlier and earlier.final and later.id not in earlier.followers:
        return _reviewed(earlier, later)
    return {}


def _superseded(earlier: Record, later: Record, lookup: Lookup) -> Marks:
    marks: Marks = {earlier.id: {"superseded": later.id}}
    if earlier.failed_update and (first := lookup(earlier.parent)):
        marks |= _superseded(first, later, lookup)
    return marks


def _undone(undo: Record, lookup: Lookup) -> Marks:
    """To undo an undo brings the first run back."""
    marks: Marks = {}
    by, stands = undo, True
    while by.kind == "undo" and (earlier := lookup(by.parent)):
        if undo.id not in earlier.followers:  # or a run that has landed again would lose that mark
            marks[earlier.id] = {
                "undone": by.id if stands else None,
                "followers": [*earlier.followers, undo.id],
            }
            if undo.landed:
                marks[earlier.id]["landed"] = None if stands else undo.landed
        by, stands = earlier, not stands
    return marks


def _reviewed(work: Record, review: Record) -> Marks:
    """As with `run --review`, a confirmed high or critical finding makes the work suspect."""
    if review.review is None:
        return {}
    found = [each for each in review.findings if each.code.startswith("review-")]
    said = {(each.message, each.path) for each in found}
    # A fault that an earlier review confirmed stands, though this one missed it.
    kept = [
        each
        for each in work.findings
        if not each.code.startswith("review-")
        or (each.level == "suspect" and (each.message, each.path) not in said)
    ]
    fields: dict[str, Any] = {"review": review.review, "findings": kept + found}
    if review.final:
        fields["followers"] = [*work.followers, review.id]
    serious = next((each for each in found if each.level == "suspect"), None)
    if serious and work.verdict in ("proven", "unproven"):
        error = f"the review {review.id} confirmed: {serious.message}"
        fields |= {
            "state": "failed",
            "verdict": "suspect",
            "witness": None,
            "error": error,
            "outputs": outputs_still_its_own(work),
        }
    return {work.id: fields}


def outputs_still_its_own(record: Record) -> Outputs:
    """A new state rewrites the status and handoff files, which a later run may have taken over."""

    def own(path: str | None) -> str | None:
        with suppress(OSError):
            if path and record.id in Path(path).read_text(errors="replace"):
                return path
        return None

    outputs = record.outputs
    return replace(outputs, handoff=own(outputs.handoff), status=own(outputs.status))
