"""What the list page shows. Final runs are read once, so the page costs the same for any number of them."""

import threading
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sayso.model.record import Record
from sayso.runs.store import Store

PAGE = 50
_DAYS = 14
_BARS = 24
_BATCHES = 6
_APART = 1800  # seconds of quiet that end the timeline


class Summary(NamedTuple):
    word: str
    batch: str | None
    day: str
    tokens: int


class Bar(NamedTuple):
    record: Record
    start: float  # in percent of the chart
    size: float


class Day(NamedTuple):
    day: date
    tokens: int
    height: float


class Overview(NamedTuple):
    waiting: list[Record]
    runs: list[Record]
    pages: int
    counts: list[tuple[str, int]]
    batches: list[tuple[str, Counter[str]]]
    days: list[Day]
    bars: list[Bar]
    seconds: float  # that the timeline spans


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._stamp = -1
        self._ids: list[str] = []
        self._known: dict[str, Summary] = {}
        self._open: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._tokens: Counter[str] = Counter()
        self._batches: dict[str, Counter[str]] = defaultdict(Counter)

    def overview(self, verdict: str | None, batch: str | None, page: int) -> Overview:
        with self._lock:
            waiting = [record for record in self._refresh() if record.state == "waiting"]
            ids = self._ids
            if verdict or batch:
                known = self._known
                ids = [i for i in ids if verdict in (None, known[i].word) and batch in (None, known[i].batch)]
            runs = [self._store.read(each) for each in ids[(page - 1) * PAGE : page * PAGE]]
            batches = [(name, +counts) for name, counts in sorted(self._batches.items(), reverse=True)]
            return Overview(
                waiting,
                runs,
                -(-len(ids) // PAGE),
                (+(self._batches.get(batch, Counter()) if batch else self._counts)).most_common(),
                [row for row in batches if row[1]][:_BATCHES],
                self._days(),
                *_timeline(runs),
            )

    def _refresh(self) -> list[Record]:
        store = self._store
        stamp = store.runs.stat().st_mtime_ns if store.runs.is_dir() else 0
        if stamp != self._stamp:  # a run was made or removed
            self._stamp, self._ids = stamp, store.ids()
            present = set(self._ids)
            for gone in self._known.keys() - present:
                self._count(self._known.pop(gone), -1)
            self._open = (self._open & present) | (present - self._known.keys())
        records = [store.read(each) for each in sorted(self._open)]
        for record in records:
            if record.id in self._known:
                self._count(self._known[record.id], -1)
            self._known[record.id] = Summary(
                record.standing, record.batch, record.created[:10], record.usage.total
            )
            self._count(self._known[record.id], 1)
        self._open = {record.id for record in records if not record.final}
        return records

    def _count(self, summary: Summary, sign: int) -> None:
        self._counts[summary.word] += sign
        self._tokens[summary.day] += sign * summary.tokens
        if summary.batch:
            self._batches[summary.batch][summary.word] += sign

    def _days(self) -> list[Day]:
        today = datetime.now(UTC).date()
        spent = {day: self._tokens[str(day)] for day in (today - timedelta(back) for back in range(_DAYS))}
        most = max(spent.values()) or 1
        return [Day(day, tokens, 100 * tokens / most) for day, tokens in reversed(spent.items())]


def _timeline(runs: list[Record]) -> tuple[list[Bar], float]:
    """The latest stretch of runs, side by side."""
    now = datetime.now(UTC)
    spans: list[tuple[float, float, Record]] = []
    for record in runs:
        if record.started and len(spans) < _BARS:
            start = datetime.fromisoformat(record.started).timestamp()
            end = (now if record.state == "running" else datetime.fromisoformat(record.updated)).timestamp()
            if not spans or end > min(span[0] for span in spans) - _APART:
                spans.append((start, max(end, start + 1), record))
    if not spans:
        return [], 0
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    scale = 100 / (last - first)
    bars = [Bar(record, (start - first) * scale, (end - start) * scale) for start, end, record in spans]
    return sorted(bars, key=lambda bar: (bar.start, bar.record.id)), last - first


def fingerprint(store: Store, run_id: str | None) -> str:
    """Changes whenever a page would."""
    records = [store.read(run_id)] if run_id else store.open_records()
    stamp = store.runs.stat().st_mtime_ns if store.runs.is_dir() and not run_id else 0
    # A step's log grows with no change to the record, but each write of an activity touches its folder.
    folders = [(store.runs / record.id).stat().st_mtime_ns for record in records]
    return f"{stamp}-{hash((*folders, *(record.state for record in records)))}"
