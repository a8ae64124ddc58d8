"""DBOS, which decides when and where a run is advanced. Its workflows carry ids, never results."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from dbos import DBOS, DBOSPortableJSONSerializer
from sqlalchemy.exc import SQLAlchemyError

from sayso.files import append_private, locked
from sayso.fleet.errors import cannot_open
from sayso.fleet.supervisors import Supervisors
from sayso.git.core.repo import Repo
from sayso.model.errors import UsageError
from sayso.runs.store import Store

_VERSION = "1"  # DBOS would take a hash of the code, and an upgrade would strand every workflow
_THREADS = 512
_one_engine = threading.Lock()


@contextmanager
def engine(repo: Repo, executor: str, url: str | None = None, listen: Sequence[str] = ()) -> Iterator[None]:
    """Run DBOS on the shared database at `url`, else the repository's own, and resume `executor`'s work."""
    if not _one_engine.acquire(blocking=False):
        raise UsageError("a process can serve one queue at a time; start the other with `background=True`")
    try:
        with locked(repo.home / "queue.lock"):  # two first starts would both create the tables
            _launch(url or _embedded(repo), executor, listen)
        yield
    finally:
        DBOS.destroy()
        _one_engine.release()


def _embedded(repo: Repo) -> str:
    from sqlalchemy import URL

    path = repo.home / "queue.sqlite"
    if not path.exists():
        append_private(path).close()
        with closing(sqlite3.connect(path)) as database:
            database.execute("pragma journal_mode=wal")
    return URL.create("sqlite", database=str(path)).render_as_string()


def _launch(url: str, executor: str, listen: Sequence[str]) -> None:
    try:
        DBOS(
            config={
                "name": "sayso",
                "system_database_url": url,
                "application_version": _VERSION,
                "executor_id": executor,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "CRITICAL",
                "max_executor_threads": _THREADS,
                "scheduler_polling_interval_sec": 1,
            }
        )
        DBOS.listen_queues(listen)
        DBOS.launch()
    except SQLAlchemyError as error:
        raise cannot_open(getattr(error, "orig", error), url) from error


class LocalQueue:
    """Advances queued runs here, `jobs` at a time. After a crash it attaches to those still alive."""

    current: "LocalQueue"

    def __init__(self, repo: Repo, jobs: int) -> None:
        self.changed = threading.Event()  # set whenever a run leaves the queue
        self.busy: set[str] = set()
        self._repo = repo
        self._slots = threading.Semaphore(jobs)
        self._supervisors = Supervisors(repo)
        self._closed = False

    def submit(self, repo: Repo, run_id: str) -> None:
        """Does nothing for a run that is in the queue already."""
        if run_id not in self.busy:
            self.busy.add(run_id)
            DBOS.start_workflow(_advance, str(repo.root), run_id)

    def withdraw(self, run_id: str) -> None:
        """A run that is submitted here is about to start, so there is no time to take it back."""

    def see_through(self, root: str, run_id: str) -> None:
        self.busy.add(run_id)
        try:
            with self._slots:
                store = Store(self._repo if root == str(self._repo.root) else Repo.discover(root))
                if store.read(run_id).state == "queued" and not self._closed:
                    self._supervisors.see_through(store.repo, run_id)
                while store.read(run_id).state == "running" and not self._closed:
                    time.sleep(0.05)
        finally:
            self.busy.discard(run_id)
            self.changed.set()

    def close(self) -> None:
        self._closed = True
        self._supervisors.close()


@contextmanager
def local_queue(repo: Repo, name: str, jobs: int) -> Iterator[LocalQueue]:
    """`name` stays the same across restarts. Leaving the block stops no run that has started."""
    queue = LocalQueue(repo, jobs)
    if not _one_engine.locked():
        LocalQueue.current = queue
    with closing(queue), engine(repo, name):
        try:
            yield queue
        finally:
            queue.close()  # first, so that DBOS has no step to wait for


@DBOS.workflow(name="advance")
def _advance(root: str, run_id: str) -> None:
    _see_through(root, run_id)


@DBOS.step(name="see_through")
def _see_through(root: str, run_id: str) -> None:
    LocalQueue.current.see_through(root, run_id)
