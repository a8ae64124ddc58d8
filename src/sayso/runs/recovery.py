"""Closing a run that ended before its flow did."""

import os
from contextlib import closing, suppress
from typing import BinaryIO

from sayso import process
from sayso.git import diffs
from sayso.model.errors import SaysoError
from sayso.model.record import Record
from sayso.runs.lifecycle import finish
from sayso.runs.run import Run
from sayso.runs.store import LOCK_FILE, Store

_STDERR_KEPT = 4000
_HEARTBEAT_SLACK = 1.0


def record_partial_work(run: Run) -> None:
    """Snapshot what a failed run left, so that `diff` and `undo` cover it."""
    before = run.record.before
    if before is None or run.record.after is not None:
        return
    after = run.snapshot("closing", since=before)
    run.note(after=after, changes=diffs.changes(run.repo, before, after))


def recover(store: Store, run_id: str, lock: BinaryIO) -> Record:
    """Settle a `running` run whose lock was free."""
    last_alive = (store.runs / run_id / LOCK_FILE).stat().st_mtime
    with closing(Run(store, run_id, lock)) as run:
        if run.record.state != "running":  # it ended between the reader's look and the lock
            run.publish()
            return run.record
        process.end_processes(run_id)
        # A task cannot go on from a turn that was cut short, so it need not wait for its queue.
        if run.record.durable and not (run.record.kind == "task" and run.unfinished("turn")):
            run.note(state="queued")
            return run.record
        cause = "sayso was killed before the run ended"
        try:
            if run.record.after is None:
                record_partial_work(run)
                run.note(doubtful=_changed_since(run, last_alive + _HEARTBEAT_SLACK))
        except SaysoError as error:
            cause += f", and what it changed could not be recorded: {error}"
        run.note(failure="interrupted")
        finish(run, "error", cause, _last_stderr(run))
        return run.record


def _changed_since(run: Run, moment: float) -> list[str]:
    def changed(path: str) -> float:
        place = run.repo.root / path
        return next(each for each in (place, *place.parents) if os.path.lexists(each)).lstat().st_ctime

    return [] if run.record.isolated else [c.path for c in run.record.changes if changed(c.path) > moment]


def _last_stderr(run: Run) -> str:
    for name in run.unfinished("turn"):
        with suppress(FileNotFoundError), (run.folder / name / "stderr.log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _STDERR_KEPT))
            return log.read().decode(errors="replace")
    return ""
