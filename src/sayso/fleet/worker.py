"""A worker: it takes tasks from a shared queue, and starts this checkout's scheduled batches."""

import os
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import msgspec
import psycopg
from dbos import DBOS
from dbos import error as dbos_error
from sqlalchemy.exc import SQLAlchemyError

from sayso import config as settings
from sayso.config.folders import user_folder
from sayso.digests import digest
from sayso.files import write_atomically
from sayso.fleet import batch as batches
from sayso.fleet import coordinator
from sayso.fleet.batch import Order
from sayso.fleet.queue import engine
from sayso.fleet.remote import locks, parcels, workflow
from sayso.fleet.supervisors import Supervisors
from sayso.flows.shared import drive
from sayso.flows.shared.notify import send
from sayso.git.core.repo import Repo
from sayso.masking import unveil, veil
from sayso.model.config import Config
from sayso.model.errors import SaysoError, UsageError
from sayso.runs.store import Store

_TURN_AWAY = 30.0  # after a usage limit: long enough for the submitter to take its tasks back
_LOOK_EVERY = 1.0


class Worker:
    current: "Worker"

    def __init__(self, store: Store, config: Config, jobs: int, tell: Callable[[str], None]) -> None:
        self.store, self.config, self.jobs, self.tell = store, config, jobs, tell
        self.name = f"worker-{socket.gethostname()}-{os.urandom(4).hex()}"
        self.supervisors = Supervisors(store.repo)
        self._paused: dict[str, float] = {}

    def serve(self, stop: threading.Event) -> None:
        repo, url = self.store.repo, _url(self.config)
        shared = [parcels.queue_name(repo)] if url else []
        Worker.current = self
        workflow.handle_with(self.work_on)
        with ExitStack() as held:
            # Taken before any task, so that no other worker finds this one dead.
            lock = held.enter_context(locks.holding(url, self.name, patient=False)) if url else None
            held.enter_context(engine(repo, self.name, url, [_own_queue(repo), *shared]))
            held.enter_context(closing(self.supervisors))
            DBOS.register_queue(_own_queue(repo), on_conflict="never_update")
            if url:
                workflow.register_queue(repo, self.jobs)
            self.tell(f"{self.name} serves {', '.join([*shared, 'its schedules'])}")
            if lock:  # in a thread, since DBOS blocks while the database is down, and a signal must be heeded
                threading.Thread(target=self._watch_others, args=(lock, shared[0], stop), daemon=True).start()
            while not stop.wait(_LOOK_EVERY):
                pass

    def _watch_others(self, lock: locks.Lock, queue: str, stop: threading.Event) -> None:
        silent: Counter[str] = Counter()
        while not stop.wait(_LOOK_EVERY):
            try:
                silent = self._recover_the_dead(lock, queue, silent)
            except (psycopg.Error, SQLAlchemyError, dbos_error.DBOSException):
                silent.clear()

    def _recover_the_dead(self, lock: locks.Lock, queue: str, before: Counter[str]) -> Counter[str]:
        """Gives, for each other worker whose lock is free, for how many looks in a row it has been."""
        silent: Counter[str] = Counter()
        for status in DBOS.list_workflows(status="PENDING", queue_name=queue, load_input=False):
            other = status.executor_id or ""
            if other == self.name:
                continue
            with lock.if_free(other) as is_free:
                if is_free:
                    silent[other] = before[other] + 1
                if not is_free or silent[other] * _LOOK_EVERY <= locks.GRACE:
                    continue
                # Another worker may have recovered it between the list and the lock.
                now = DBOS.get_workflow_status(status.workflow_id)
                if now and (now.status, now.executor_id) == (status.status, other):
                    DBOS.resume_workflow(status.workflow_id, queue_name=queue)
                    self.tell(f"recovered {status.workflow_id} from {other}")
        return silent

    def work_on(self, run_id: str, harness: str, workflow_id: str) -> str:
        """Gives the reason, if the task cannot run here."""

        def pass_on_a_cancel() -> bool:
            status = DBOS.list_workflows(workflow_ids=[workflow_id], load_input=False, load_output=False)
            if status and status[0].status == "CANCELLED" and (self.store.runs / run_id).is_dir():
                drive.ask_to_stop(self.store, run_id)
            return False

        if time.monotonic() < self._paused.get(harness, 0):
            return workflow.PAUSED
        self.tell(f"took {run_id}")
        refusal = self.supervisors.see_through(self.store.repo, run_id, True, pass_on_a_cancel)
        if (self.store.runs / run_id).is_dir() and batches.hit_a_limit(self.store.read(run_id)):
            self._paused[harness] = time.monotonic() + _TURN_AWAY
        return refusal

    def start_batch(self, order: Order) -> None:
        try:
            config = settings.load(self.store.repo.root).config
            batch = batches.create(self.store, config, order)
        except SaysoError as error:
            self.tell(message := f"the scheduled batch of {', '.join(order.paths)} could not start: {error}")
            send(self.config, "sayso batch: not started", message)
        else:
            coordinator.in_background(self.store, batch)
            self.tell(f"started {batch.id}")


def _url(config: Config) -> str | None:
    return settings.expand(config.queue) if config.queue else None


def _own_queue(repo: Repo) -> str:
    """Task files are on one machine, so a schedule fires only on that checkout's workers."""
    return digest(f"{_machine()}:{repo.root}", 16)


def _machine() -> str:
    """The host's name when it was first asked for. A Mac changes its name with the network."""
    kept = user_folder("XDG_STATE_HOME", ".local/state") / "machine"
    if not kept.exists():
        write_atomically(kept, socket.gethostname())
    return kept.read_text()


def schedule(repo: Repo, config: Config, order: Order, cron: str | None) -> None:
    """Set the one schedule for these paths, in this machine's time zone; None removes it."""
    name = f"{_own_queue(repo)}-{digest(msgspec.json.encode(order.paths), 12)}"
    zone = (
        os.environ.get("TZ", "").lstrip(":")
        or str(Path("/etc/localtime").resolve()).partition("zoneinfo/")[2]
    )
    with engine(repo, name, _url(config)):
        if cron is None:
            if not DBOS.list_schedules(schedule_name_prefix=name):
                raise UsageError(f"there is no schedule for {', '.join(order.paths)}")
            return DBOS.delete_schedule(name)
        DBOS.register_queue(_own_queue(repo), on_conflict="never_update")
        entry: Any = {
            "schedule_name": name,
            "workflow_fn": _scheduled,
            "schedule": cron,
            "context": veil(msgspec.json.encode(order)) if order.plan.hidden else msgspec.to_builtins(order),
            "cron_timezone": zone or None,
            "queue_name": _own_queue(repo),
        }
        try:
            return DBOS.apply_schedules([entry])
        except dbos_error.DBOSException as error:
            raise UsageError(f"cannot schedule `{cron}`: {error.message}") from error


@DBOS.workflow(name="scheduled")
def _scheduled(_when: Any, order: Any) -> None:
    _start_batch(order)


@DBOS.step(name="start_batch")
def _start_batch(order: Any) -> None:
    plain = msgspec.json.decode(unveil(order)) if isinstance(order, str) else order
    Worker.current.start_batch(msgspec.convert(plain, Order))
