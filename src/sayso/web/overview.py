"""What the list page shows. A run is read again only if it changed, so any number of them cost the same."""

import os
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from sayso.flows.land.changes import History
from sayso.flows.land.checkout import Checkout
from sayso.model.errors import SaysoError
from sayso.model.record import WORK_KINDS, Record
from sayso.runs.layout import RECORD_FILE
from sayso.runs.store import Store
from sayso.web import charts
from sayso.web.offers import being_continued

PAGE = 50
_BATCHES = 6
_NEEDING_A_PERSON = ("suspect", "proven")  # in the order that the page has them


class Summary(NamedTuple):
    word: str
    batch: str | None
    day: str
    tokens: int
    written: tuple[int, int]


class Overview(NamedTuple):
    waiting: list[Record]
    objections: list[Record]
    ready: list[Record]
    rest: list[Record]
    titles: Counter[str]
    pages: int
    counts: list[tuple[str, int]]
    batches: list[tuple[str, Counter[str]]]
    days: list[charts.Day]
    timeline: charts.Timeline


class Index:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._stamp: list[int] | None = None
        self._known: dict[str, Summary] = {}
        self._open: dict[str, Record] = {}
        self._unsettled: dict[str, Record] = {}  # proven or suspect work that nothing has become of
        self._due: dict[str, str] = {}  # the verdicts of those that are still there to land
        self._order: list[str] = []
        self._counts: Counter[str] = Counter()
        self._tokens: Counter[str] = Counter()
        self._batches: dict[str, Counter[str]] = defaultdict(Counter)

    def stamp(self) -> list[int]:
        """Changes when a run is made, removed, ended or marked, and on a commit or a switch of branch."""
        paths = (self._store.runs, *(self._store.repo.git_dir / name for name in ("HEAD", "logs/HEAD")))
        return [path.stat().st_mtime_ns if path.exists() else 0 for path in paths]

    def overview(self, verdict: str | None, batch: str | None, page: int) -> Overview:
        with self._lock:
            self._refresh()
            ids, known = self._order, self._known
            if verdict or batch:
                ids = [i for i in ids if verdict in (None, known[i].word) and batch in (None, known[i].batch)]
            shown = [self._store.read(each) for each in ids[(page - 1) * PAGE : page * PAGE]]
            waiting = [record for _, record in sorted(self._open.items()) if record.state == "waiting"]
            batches = [(name, +counts) for name, counts in sorted(self._batches.items(), reverse=True)]
            return Overview(
                waiting=waiting,
                objections=[each for each in shown if self._due.get(each.id) == "suspect"],
                ready=[each for each in shown if self._due.get(each.id) == "proven"],
                rest=[each for each in shown if each.id not in self._due and each.state != "waiting"],
                titles=Counter(each.title for each in shown),
                pages=-(-len(ids) // PAGE),
                counts=(+(self._batches.get(batch, Counter()) if batch else self._counts)).most_common(),
                batches=[row for row in batches if row[1]][:_BATCHES],
                days=charts.days(self._tokens),
                timeline=charts.timeline(shown),
            )

    def _refresh(self) -> None:
        if (stamp := self.stamp()) == self._stamp:
            for run in list(self._open):
                self._read(run)
            return
        ids = self._store.ids()
        for gone in self._known.keys() - set(ids):
            self._forget(gone)
        for run in ids:
            if run in self._open or run not in self._known or self._known[run].written != self._written(run):
                self._read(run)
        self._due = self._still_to_land()
        first = [run for word in _NEEDING_A_PERSON for run in ids if self._due.get(run) == word]
        self._order = first + [run for run in ids if run not in self._due]
        self._stamp = stamp

    def _written(self, run: str) -> tuple[int, int]:
        with suppress(OSError):
            status = os.stat(f"{self._store.runs}/{run}/{RECORD_FILE}")
            return status.st_ino, status.st_mtime_ns
        return 0, 0

    def _read(self, run: str) -> None:
        written, record = self._written(run), self._store.read(run)
        self._forget(run)
        self._known[run] = Summary(
            record.standing, record.batch, record.created[:10], record.usage.total, written
        )
        self._count(self._known[run], 1)
        if not record.final:
            self._open[run] = record
        elif record.kind in WORK_KINDS and record.verdict in _NEEDING_A_PERSON:
            is_settled = record.mark not in (None, "conflicting") or (record.pull and not record.conflicts)
            if not is_settled:
                self._unsettled[run] = record

    def _forget(self, run: str) -> None:
        if summary := self._known.pop(run, None):
            self._count(summary, -1)
        self._open.pop(run, None)
        self._unsettled.pop(run, None)

    def _count(self, summary: Summary, sign: int) -> None:
        self._counts[summary.word] += sign
        self._tokens[summary.day] += sign * summary.tokens
        if summary.batch:
            self._batches[summary.batch][summary.word] += sign

    def _still_to_land(self) -> dict[str, str]:
        """By the rule of `land --proven`."""
        repo, history = self._store.repo, History(self._store, self._unsettled)
        dirty: set[str] = set()
        if any(map(history.in_place, self._unsettled.values())):
            with suppress(SaysoError, OSError):  # as with no commit yet, when nothing can land
                dirty = Checkout(repo, "HEAD").dirty
        continued = being_continued(list(self._open.values()))
        ready = history.ready(_NEEDING_A_PERSON, dirty)
        return {record.id: record.standing for record in ready if record.id not in continued}
