"""One task of a shared queue, on the worker that took it."""

import socket
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso import config as settings
from sayso import harnesses
from sayso.fleet.batch import enqueue
from sayso.fleet.remote import parcels, results, secrets
from sayso.fleet.remote.locks import holding
from sayso.flows.shared import drive
from sayso.flows.shared.requests import TaskRequest
from sayso.git.scratch import worktrees
from sayso.masking import map_strings, mask, unveil, veil
from sayso.model.config import Config, WorktreeConfig
from sayso.model.errors import SaysoError
from sayso.runs.run import Run
from sayso.runs.store import Store

_FILE, _VEILED = "assignment.json", "assignment.veiled"  # the second holds hidden checks


class Assignment(Struct):
    """What a submitter decides. Programs, grants and addresses come from the worker's own config."""

    request: TaskRequest
    batch: str | None
    checks: list[str]
    protect: list[str]
    build: str | Literal[False] | None
    worktree: WorktreeConfig
    challenger: str | bool | None = None

    @classmethod
    def pack(cls, run: Run) -> dict[str, bytes]:
        config, request = run.config, run.request(TaskRequest)
        request = replace(request, agent=replace(request.agent, command=[]))
        whole = cls(
            request,
            run.record.batch,
            config.checks,
            config.protect,
            config.build,
            config.worktree,
            config.challenger,
        )
        plain = map_strings(msgspec.to_builtins(whole), mask)
        encoded = msgspec.json.encode(map_strings(plain, secrets.masker_of(secrets.in_config(config)).text))
        return {_VEILED: veil(encoded).encode()} if request.plan.hidden else {_FILE: encoded}

    @classmethod
    def unpack(cls, files: dict[str, bytes]) -> "Assignment":
        return msgspec.json.decode(files.get(_FILE) or unveil(files[_VEILED].decode()), type=cls)


def work_on(store: Store, run_id: str) -> str:
    """Run the task and send its result back; or give the reason why it cannot run here."""
    repo = store.repo
    try:
        config = settings.load(repo.root).config
        # An agent can outlive its worker. Waiting for this lock attaches to it, on whichever machine.
        with holding(settings.expand(config.queue or ""), run_id):
            if not parcels.is_there(repo, run_id, "task") or parcels.is_there(repo, run_id, "result"):
                return ""
            _, files = parcels.receive(repo, run_id, "task")
            assignment = Assignment.unpack(files)
            if not (store.runs / run_id).exists():
                _accept(store, run_id, assignment, config)
            if store.read(run_id).state == "queued":
                drive.take_up(store, run_id)
            if (record := store.read(run_id)).final:
                results.send(repo, record, assignment.request.base or "", config)
                worktrees.remove(repo, run_id)
    except SaysoError as error:
        return f"the worker on {socket.gethostname()} could not run it: {error}"
    return ""


def _accept(store: Store, run_id: str, assignment: Assignment, own: Config) -> None:
    asked = assignment.request.agent
    agent = harnesses.choose(own, asked.name, asked.model, asked.effort, timeout=asked.timeout)
    config = replace(
        own,
        checks=assignment.checks,
        protect=assignment.protect,
        build=assignment.build,
        worktree=assignment.worktree,
        challenger=assignment.challenger,
    )
    request = replace(assignment.request, agent=agent, isolated=True, continuation=None)
    enqueue(store, run_id, request, config, batch=assignment.batch)
