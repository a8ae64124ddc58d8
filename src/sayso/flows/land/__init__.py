"""Landing: stack the runs' changes on the branch, check the result, and only then move the branch."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from threading import Event

from msgspec.structs import replace

from sayso.files import lock_or_refuse, storable
from sayso.flows.land.changes import ACCEPTABLE, VERDICT_TRAILER, Candidate, History, trailers
from sayso.flows.land.checkout import Checkout, Move, finish_interrupted, move_branch, position, taken_back
from sayso.flows.land.checks import Examiner, Layer
from sayso.flows.shared import drive, workspace
from sayso.git.audit import RUN_TRAILER
from sayso.git.core import commits, trees
from sayso.git.core.repo import named
from sayso.masking import mask
from sayso.model.agent import Usage
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.parsing.task import headline
from sayso.runs import lifecycle
from sayso.runs.run import Progress, Watcher
from sayso.runs.store import Store
from sayso.views.text import one_line


@contextmanager
def alone(store: Store) -> Iterator[None]:
    """One `land` or `gc` at a time."""
    lifecycle.require_writable(store)
    refusal = SaysoError("another `sayso land` or `sayso gc` is at work in this repository")
    with lock_or_refuse(store.repo.home / "landing.lock", refusal):
        yield


def land_runs(
    store: Store, runs: Sequence[str], proven: bool, accept: Sequence[str], watcher: Watcher | None
) -> list[Record]:
    runs, accept = ([given] if isinstance(given, str) else given for given in (runs, accept))
    if not (runs or proven):
        raise UsageError("name the runs to land, or give --proven")
    if set(accept) - set(ACCEPTABLE):
        raise UsageError(f"--accept takes {', '.join(ACCEPTABLE)}")

    def doing(text: str) -> None:
        if watcher:
            watcher(Progress(mask(text), Usage(), lasting=False))

    ids = list(dict.fromkeys(map(store.resolve, runs)))
    return Landing(store, accept, doing).land(ids, proven)


def _subject(record: Record) -> str:
    """The task's own words, since a run's title may be a mere file stem."""
    task = Path(record.dir, "task.md")
    said = headline(task.read_text(errors="replace")) if task.exists() else ""
    return one_line(mask(said) or record.title, 72)


class Landing:
    def __init__(self, store: Store, accept: Collection[str], doing: Callable[[str], None]) -> None:
        self.store, self.repo, self.accept, self.doing = store, store.repo, accept, doing
        self.history = History(store)
        self.landed: dict[str, str] = {}  # each run on the branch, with its commit
        self.refused: dict[str, str] = {}
        self.settled: list[Layer] = []  # landed by this command
        self.stop = Event()

    def land(self, ids: Sequence[str], everything_ready: bool) -> list[Record]:
        targets = [self.history.records[run] for run in ids]
        with alone(self.store), drive.signals_stop(lambda _: self.stop.set()):
            if everything_ready:
                dirty = Checkout(self.repo, "HEAD").dirty if self.repo.commit("HEAD") else ()
                ready = self.history.ready({"proven", *self.accept}, dirty)
                targets += [record for record in ready if record.id not in ids]
            try:
                self._land(targets)
            except SaysoError as error:
                if not targets:
                    raise
                self.refused = {record.id: str(error) for record in targets} | self.refused
            return [self._conclude(record) for record in targets]

    def _land(self, targets: list[Record]) -> None:
        with self._no_writer():
            finish_interrupted(self.repo)
        branch, head = position(self.repo)
        if not targets:
            return
        self._find_landed(targets)
        logs = self.repo.home / "landings" / lifecycle.new_id("land")
        examiner = Examiner(self.repo, head, logs, self.stop.is_set, self.doing)
        candidates = self._candidates(targets, examiner)
        # Runs in this tree go first, oldest first: once committed, they are in nobody's way.
        age = {run: index for index, run in enumerate(self.history.records)}
        here = sorted(
            (each for each in candidates if self.history.in_place(each.record)),
            key=lambda c: age[c.record.id],
        )
        elsewhere = sorted((each for each in candidates if each not in here), key=lambda c: len(c.needs))
        for group in filter(None, (here, elsewhere)):
            if stack := self._passing_stack(group, Checkout(self.repo, head), examiner):
                commit_of = {layer.record.id: layer.commit for layer in stack}
                with self._no_writer():
                    move_branch(self.repo, Move(branch, head, stack[-1].commit, group is here), commit_of)
                head = stack[-1].commit
                self.settled += stack
                self.landed |= commit_of

    def _candidates(self, targets: list[Record], examiner: Examiner) -> list[Candidate]:
        candidates = []
        for record in (each for each in targets if each.id not in self.landed):
            with self._refusing(record):
                candidate = self.history.candidate(record, self.accept, self.landed)
                examiner.enrol(record)
                candidates.append(candidate)
        # Otherwise a run that was refused beside another would land at the second try.
        for record in {run.id: run for each in candidates for run in each.unseen}.values():
            examiner.enrol(record, landed=True)
        return candidates

    def _find_landed(self, targets: list[Record]) -> None:
        """The branch knows best: a record may have missed its note, or the branch been rebased or reset."""
        records = self.history.records.values()
        since = datetime.fromisoformat(min(each.created for each in records)) - timedelta(days=1)
        void = taken_back(self.repo)
        marked = trailers(self.repo, f"--since={since}", "HEAD")
        self.landed = {run: commit for commit, run, _ in marked if commit not in void}
        for record in records:
            unmarked = record.id not in self.landed and (record.batch or record in targets)
            if unmarked and record.landed and self.repo.is_ancestor(record.landed, "HEAD"):
                self.landed[record.id] = record.landed

    def _passing_stack(self, group: list[Candidate], checkout: Checkout, examiner: Examiner) -> list[Layer]:
        stack: list[Layer] = []
        while True:
            stacked = {layer.record.id for layer in stack}
            for each in group:  # one that conflicted with a culprit gets another try
                if each.record.id not in stacked:
                    with self._refusing(each.record):
                        stack.append(self._commit(each, stack, checkout))
            found = stack and examiner.culprit(self.settled + stack, len(self.settled))
            if not found:
                return stack
            culprit, reason = found
            self.refused[culprit.id] = reason
            group = [each for each in group if each.record is not culprit]
            del stack[[layer.record for layer in stack].index(culprit) :]

    def _commit(self, candidate: Candidate, stack: list[Layer], checkout: Checkout) -> Layer:
        repo, record = self.repo, candidate.record
        self.doing(f"merging {record.title}")
        self._require_predecessors(candidate, stack)
        parent = stack[-1].commit if stack else checkout.head
        tree = commits.apply_change(repo, candidate.before, candidate.after, parent)
        change = trees.differences(repo, parent, tree)
        if change or not self.history.in_place(record):
            self.history.require_unedited(record, checkout.now)
        if not change:  # it was committed by hand
            return Layer(record, parent)
        if clashes := checkout.clashes(change, self.history.in_place(record)):
            raise SaysoError(f"it would overwrite your uncommitted or ignored {named(clashes)}")
        message = f"{_subject(record)}\n\n{RUN_TRAILER}: {record.id}\n{VERDICT_TRAILER}: {record.verdict}"
        return Layer(record, commits.commit_tree(repo, tree, [parent], message))

    def _require_predecessors(self, candidate: Candidate, stack: list[Layer]) -> None:
        records = self.history.records
        present = {*self.landed, *(layer.record.id for layer in stack)}
        for run in present & records.keys() if candidate.needs else ():
            present |= {each.id for each in self.history.lineage(records[run])}
        if missing := set(candidate.needs) - present:
            raise SaysoError(f"it builds on {named(missing)}, which is not landed")

    def _no_writer(self) -> AbstractContextManager[None]:
        return workspace.claiming(self.store, self.repo.root, f"land-{os.getpid()}")

    @contextmanager
    def _refusing(self, record: Record) -> Iterator[None]:
        try:
            yield
        except SaysoError as error:
            self.refused[record.id] = str(error)

    def _conclude(self, record: Record) -> Record:
        commit = self.landed.get(record.id)
        if commit is None:
            return replace(record, landed=None, error=mask(storable(self.refused[record.id])))
        if record.landed != commit:
            with closing(lifecycle.reopen(self.store, record.id)) as run:
                run.note(landed=commit)
        return replace(self.store.read(record.id), error=None)
