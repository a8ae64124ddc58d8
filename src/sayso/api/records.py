"""Looking at runs. Nothing here reads the config or loads a flow, so it starts quickly."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError
from sayso.model.record import Record
from sayso.runs.store import Store

_POLL = 0.05
_CHUNK = 1 << 18
_LOG_NAMES = ("*.log", "events.jsonl")


def _store(cwd: Path | str | None) -> Store:
    return Store(Repo.discover(cwd))


def ls(
    *,
    states: Sequence[str] = (),
    verdicts: Sequence[str] = (),
    limit: int | None = None,
    cwd: Path | str | None = None,
) -> list[Record]:
    """The repository's runs, newest first."""
    store = _store(cwd)
    only_open = states and not {"completed", "failed"}.intersection(states)
    wanted = (
        record
        for record in (reversed(store.open_records()) if only_open else store.records())
        if (not states or record.state in states) and (not verdicts or record.verdict in verdicts)
    )
    return list(islice(wanted, limit))


def show(run: str = "last", *, cwd: Path | str | None = None) -> Record:
    """One run, by its id, a unique prefix, or `last`."""
    return _store(cwd).get(run)


def inbox(*, cwd: Path | str | None = None) -> list[Record]:
    """The runs that wait for an answer, oldest first."""
    return [record for record in _store(cwd).open_records() if record.state == "waiting"]


def wait(run: str = "last", *, timeout: float | None = None, cwd: Path | str | None = None) -> Record:
    """Block until the run ends or asks. After `timeout` seconds, give it as it stands."""
    store = _store(cwd)
    run_id = store.resolve(run)
    deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
    while (record := store.read(run_id)).active and time.monotonic() < deadline:
        time.sleep(_POLL)
    return record


def diff(run: str = "last", *, cwd: Path | str | None = None) -> bytes:
    """The run's change as a patch; before there is one, its current proposal or its work so far."""
    from sayso.git.core import diffs
    from sayso.git.snapshot import snapshots

    store = _store(cwd)
    record = store.get(run)
    proposal = Path(record.dir, "proposal.diff")
    if record.before and record.after and record.changes:
        everything = diffs.changes(store.repo, record.before, record.after)
        counted = [] if len(everything) == len(record.changes) else [change.path for change in record.changes]
        return diffs.patch(store.repo, record.before, record.after, counted)
    if proposal.exists():
        return proposal.read_bytes()
    if record.state == "running" and record.before and Path(record.worktree).is_dir():
        repo = Repo.discover(record.worktree)
        return diffs.patch(repo, record.before, snapshots.take(repo, None, record.before))
    return b""


def logs(
    run: str = "last", *, follow: bool = False, cwd: Path | str | None = None
) -> Iterator[tuple[str, bytes]]:
    """The agent's and the checks' output as (file name, chunk). `follow` goes on while it runs."""
    store = _store(cwd)
    run_id = store.resolve(run)
    folder = store.runs / run_id
    sent: dict[Path, int] = {}
    while True:
        active = store.read(run_id).active
        found = {path for pattern in _LOG_NAMES for path in folder.rglob(pattern)}
        for path in sorted(found, key=lambda each: each.stat().st_mtime_ns):
            name = str(path.relative_to(folder))
            with path.open("rb") as file:
                file.seek(min(sent.get(path, 0), path.stat().st_size))  # a log shrinks when it is capped
                while chunk := file.read(_CHUNK):
                    yield name, chunk
                sent[path] = file.tell()
        if not (follow and active):
            return
        time.sleep(_POLL * 4)


def cancel(run: str, *, cwd: Path | str | None = None) -> Record:
    """Stop the run and all that it started. What it changed stays, and can be undone."""
    from sayso.flows.shared.drive import cancel as stop

    store = _store(cwd)
    record = store.get(run)
    if record.final:
        raise SaysoError(f"run {record.id} has already ended: {record.standing}")
    return stop(store, record.id)
