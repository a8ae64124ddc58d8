"""The submitting machine's side of a shared queue: tasks go out, and results come home."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from dbos import DBOS, SetWorkflowID
from sqlalchemy.exc import DBAPIError

from sayso import config as settings
from sayso.fleet.queue import engine
from sayso.fleet.remote import parcels, results
from sayso.fleet.remote.task import Assignment
from sayso.fleet.remote.workflow import PAUSED, register_queue, work
from sayso.flows.shared.requests import TaskRequest
from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError
from sayso.runs import lifecycle
from sayso.runs.run import CANCEL_FILE, Run
from sayso.runs.store import Store

_LOOK_EVERY = 0.25
_UNDER_WAY = ("ENQUEUED", "DELAYED", "PENDING")


class RemoteQueue:
    """Holds the lock of each run that a worker has, so that it shows as running here and can be cancelled."""

    def __init__(self, store: Store, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self.changed = threading.Event()
        self.busy: set[str] = set()
        self.closed = threading.Event()
        self._store, self._name = store, parcels.queue_name(store.repo)
        self._workflows: dict[str, str] = {}
        self._held: dict[str, Run] = {}

    def submit(self, repo: Repo, run_id: str) -> None:
        """Enqueue the run, unless an earlier coordinator did and a worker may have it."""
        earlier = DBOS.list_workflows(workflow_id_prefix=run_id, sort_desc=True, limit=1)
        if earlier and (earlier[0].status in _UNDER_WAY or parcels.is_there(repo, run_id, "result")):
            workflow = earlier[0].workflow_id
        else:
            with closing(lifecycle.reopen(self._store, run_id)) as run:
                request = run.request(TaskRequest)
                parcels.send(repo, run_id, "task", Assignment.pack(run), request.base or "")
            with SetWorkflowID(workflow := f"{run_id}/{os.urandom(3).hex()}"):
                DBOS.enqueue_workflow(self._name, work, run_id, request.agent.name)
        self.busy.add(run_id)
        self._workflows[workflow] = run_id

    def withdraw(self, run_id: str) -> None:
        """Take back a run that no worker has yet."""
        ids = [workflow for workflow, run in list(self._workflows.items()) if run == run_id]
        for status in DBOS.list_workflows(workflow_ids=ids, status="ENQUEUED") if ids else []:
            with suppress(DBAPIError):  # the coordinator asks again
                DBOS.cancel_workflow(status.workflow_id)

    def follow(self) -> None:
        while not self.closed.wait(_LOOK_EVERY):
            ids = list(self._workflows)
            for status in DBOS.list_workflows(workflow_ids=ids, load_input=False) if ids else []:
                run_id = self._workflows[status.workflow_id]
                try:
                    if self._attend(run_id, status.workflow_id, status.status, str(status.output or "")):
                        continue
                except DBAPIError:  # DBOS waits out a lost connection in most calls, but not in all
                    continue
                except (SaysoError, OSError) as error:
                    self._tell(f"run {run_id} could not be brought home: {error}")
                self._release(status.workflow_id)
        for run in self._held.values():
            run.close()

    def _attend(self, run_id: str, workflow: str, status: str, said: str) -> bool:
        """Says whether the run is still away."""
        if run_id not in self._held:
            if status in ("ENQUEUED", "DELAYED") and not self._was_cancelled(run_id):
                return True
            self._held[run_id] = lifecycle.reopen(self._store, run_id)
        run = self._held[run_id]
        if run.record.final or run.stopped():
            DBOS.cancel_workflow(workflow)
            if not run.record.final:
                lifecycle.finish(run, "cancelled", run.stop_reason)
        elif status in _UNDER_WAY:
            if run.record.state != "running":
                run.note(state="running")
            return True
        elif parcels.is_there(run.store.repo, run_id, "result"):
            results.take_home(run)
        elif said == PAUSED or not said:
            run.note(state="queued")
            return False
        else:
            lifecycle.finish(run, "error", said)
        parcels.discard(run.store.repo, run_id)
        return False

    def _was_cancelled(self, run_id: str) -> bool:
        return (self._store.runs / run_id / CANCEL_FILE).exists()

    def _release(self, workflow: str) -> None:
        run_id = self._workflows.pop(workflow)
        if run := self._held.pop(run_id, None):
            run.close()
        self.busy.discard(run_id)
        self.changed.set()


@contextmanager
def remote_queue(store: Store, url: str, batch_id: str, tell: Callable[[str], None]) -> Iterator[RemoteQueue]:
    queue = RemoteQueue(store, tell)
    with engine(store.repo, batch_id, settings.expand(url)):
        register_queue(store.repo, None)
        tell(f"the tasks wait for a `sayso worker` in a clone of {parcels.queue_name(store.repo)}")
        follower = threading.Thread(target=queue.follow)
        follower.start()
        try:
            yield queue
        finally:
            queue.closed.set()
            follower.join()
