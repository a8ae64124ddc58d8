"""What a submitter and a worker agree on: the shared queue, and the workflow that goes through it."""

from collections.abc import Callable

from dbos import DBOS

from sayso.fleet.remote import parcels
from sayso.git.core.repo import Repo

PAUSED = "paused"  # the answer of a worker whose harness is at its limit
_DEQUEUE_EVERY = 0.25

Handler = Callable[[str, str, str], str]
_handler: Handler


def handle_with(handler: Handler) -> None:
    """Name what a worker calls with a run, its harness and the workflow's id. It gives any refusal."""
    global _handler
    _handler = handler


def register_queue(repo: Repo, jobs: int | None) -> None:
    """A worker sets the limit; a submitter only makes sure that the queue is there."""
    DBOS.register_queue(
        parcels.queue_name(repo),
        worker_concurrency=jobs or 1,
        polling_interval_sec=_DEQUEUE_EVERY,
        on_conflict="always_update" if jobs else "never_update",
    )


@DBOS.workflow(name="work", max_recovery_attempts=5)
def work(run_id: str, harness: str) -> str:
    return _work(run_id, harness, DBOS.workflow_id or "")


@DBOS.step(name="work_on")
def _work(run_id: str, harness: str, workflow: str) -> str:
    return _handler(run_id, harness, workflow)
