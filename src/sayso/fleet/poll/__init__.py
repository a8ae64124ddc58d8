"""One pass over a repository: first reconcile with what GitHub and the journals say, then dispatch.

It keeps no state of its own: its cache of answers and its note of the last quiet pass only save calls.
"""

import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from sayso.digests import digest
from sayso.files import locked, write_atomically
from sayso.fleet.poll.events import Events
from sayso.flows.item import hosted
from sayso.flows.item.selection import able_hosts
from sayso.flows.shared import drive
from sayso.github import listening
from sayso.github.client import Client, Refused
from sayso.github.listening import Heard
from sayso.github.repository import Comment, Issue, Repository
from sayso.model.config import Config
from sayso.model.errors import SaysoError, UsageError
from sayso.model.item import Item, ItemRequest
from sayso.model.record import Record
from sayso.runs import journal, lifecycle
from sayso.runs.pins import pinned
from sayso.runs.run import Run
from sayso.runs.store import Store

_GONE = (404, 410)
_ENDINGS = ("stop", "merged")
_REPLICA_LAG = 120  # GitHub may show that something changed before it shows what


class _Quiet(msgspec.Struct):
    """A pass that found nothing to do."""

    state: str
    time: float
    sure: bool  # a second look, later, agreed


def items(store: Store) -> list[Record]:
    """Every item's run, newest first."""
    records = (store.read(run_id) for run_id in store.ids() if run_id[15:].startswith("-issue-"))
    return [record for record in records if record.item]


def item_of(record: Record) -> Item:
    assert record.item
    return record.item


class Poller:
    def __init__(self, store: Store, config: Config, name: str, events: Events) -> None:
        self.store, self.config, self.name, self.events = store, config, name, events
        self.folder = store.repo.home / "github"
        self.client = Client(config.github.api_url, self.folder)
        self._quiet_file = self.folder / f"quiet-{digest(name, 12)}"

    def close(self) -> None:
        self.client.close()

    def poll(self, dispatch: Callable[[str], object]) -> None:
        with locked(self.folder / "poll.lock"):
            self._check_hosts()
            github = Repository(self.client, self.name)
            recent, etags = github.pulse()
            runs = self._runs()
            state, quiet = self._state(etags, runs), self._last_quiet()
            same = quiet is not None and quiet.state == state
            if not (quiet and same) or (not quiet.sure and time.time() > quiet.time + _REPLICA_LAG):
                self._quiet_file.unlink(missing_ok=True)
                complete = self._reconcile(github, recent, runs)
                runs = self._runs()
                if complete and state and state == self._state(etags, runs):
                    write_atomically(self._quiet_file, msgspec.json.encode(_Quiet(state, time.time(), same)))
        for record in runs:
            if record.state == "queued":
                dispatch(record.id)

    def start(self, number: int, request: ItemRequest) -> Run | Record:
        """A new item's run for the caller to drive, or the record of the one that is under way."""
        with locked(self.folder / "poll.lock"):
            self._check_hosts()
            for record in self._runs():
                if item_of(record).number == number and not record.final:
                    return record
            github = Repository(self.client, self.name)
            issue, labels = github.issue(number), self.config.github.labels
            if issue.pull_request or issue.state != "open":
                raise SaysoError(f"{self.name}#{number} is not an open issue")
            if missing := issue.missing(labels):
                raise SaysoError(
                    f"{self.name}#{number} lacks the label {', '.join(missing)}; add it on GitHub"
                )
            if not github.can_write(me := github.me()):
                raise SaysoError(f"{me.login}, whose token this is, has no write permission on {self.name}")
            return self._create(issue, request, listening.triggers(github, issue, labels), "running")

    def _last_quiet(self) -> _Quiet | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._quiet_file.read_bytes(), type=_Quiet)
        return None

    def _runs(self) -> list[Record]:
        return [record for record in items(self.store) if item_of(record).repo.lower() == self.name.lower()]

    def _state(self, etags: list[str | None], runs: list[Record]) -> str | None:
        """Equal for two passes only if the second has nothing to do. None where the server has no ETags."""
        standing = [(record.id, record.state, record.question, record.item) for record in runs]
        described = msgspec.json.encode([etags, standing, self.config.github])
        return digest(described) if all(etags) else None

    def _check_hosts(self) -> None:
        used, declared = able_hosts(self.config)[0], self.config.harnesses
        default = next(
            (entry.name for entry in declared if entry.default), declared[0].name if declared else used
        )
        if default != used:
            which = digest(msgspec.json.encode([declared, self.config.host]), 12)
            self.events.say("session.default_harness_bypassed", f"config {which}", default=default, used=used)

    def _reconcile(self, github: Repository, recent: list[Issue], runs: list[Record]) -> bool:
        """Says whether every item could be looked at. One that cannot does not hold up the others."""
        labels = self.config.github.labels
        if not labels:
            raise UsageError("github.labels must name at least one label")
        listed = [*recent, *(issue for label in labels for issue in github.labelled(label))]
        issues = {issue.number: issue for issue in listed if not issue.pull_request}
        under_way = {item_of(record).number: record for record in runs if not record.final}
        complete = True
        for number in sorted(issues.keys() | under_way.keys()):
            try:
                if number in under_way:
                    self._attend(github, under_way[number], issues.get(number))
                elif issues[number].state == "open":
                    self._consider(github, issues[number], runs)
            except Refused as refusal:
                self.events.say("poll.item_failed", f"{self.name}#{number}", cause=str(refusal))
                complete = False
        for record in runs:
            if record.final and item_of(record).session:
                self._leave_host(record)
        self.client.forget_unused()
        return complete

    def _consider(self, github: Repository, issue: Issue, runs: list[Record]) -> None:
        labels, subject = self.config.github.labels, f"{self.name}#{issue.number}"
        missing = issue.missing(labels)
        if missing:
            self.events.say("poll.item_filtered", subject, missing=missing)
            return
        self.events.resolve("poll.item_filtered", subject)
        spent = {key for record in runs for key in item_of(record).triggers}
        if set(triggers := listening.triggers(github, issue, labels)) - spent:
            with closing(self._create(issue, new_request(), triggers, "queued")) as run:
                self.events.say("poll.item_armed", subject, run=run.id)

    def _create(self, issue: Issue, request: ItemRequest, triggers: list[str], state: str) -> Run:
        return lifecycle.create(
            self.store,
            "item",
            f"#{issue.number} {issue.title}",
            request,
            self.config,
            id=lifecycle.new_id(f"issue {issue.number}"),
            item=Item(repo=self.name, number=issue.number, url=issue.html_url, triggers=triggers),
            state=state,
            durable=True,
        )

    def _attend(self, github: Repository, record: Record, issue: Issue | None) -> None:
        item = item_of(record)

        def ignored(comment: Comment, why: str) -> None:
            self.events.say("gate.command_ignored", comment.html_url or f"comment {comment.id}", cause=why)

        try:
            issue = issue or github.issue(item.number)
        except Refused as refusal:
            if refusal.status not in _GONE:
                raise
            deliver(self.store, record, Heard(choice="stop", text="the issue is gone"))
            return
        heard = listening.ending(github, item, issue, self.config.github.labels)
        if heard is None and record.state == "waiting" and item.gate and item.gate.kind == "outage":
            heard = Heard(choice="retry")
        secret = pinned(Path(record.dir), "request", ItemRequest).secret
        if heard := heard or listening.hear(github, item, secret, ignored):
            deliver(self.store, record, heard)

    def _leave_host(self, record: Record) -> None:
        hosted.session_of(record.id).end()
        with closing(lifecycle.reopen(self.store, record.id)) as run:
            run.note(item=msgspec.structs.replace(item_of(record), session=None))


def new_request(
    harness: str | None = None, model: str | None = None, effort: str | None = None
) -> ItemRequest:
    return ItemRequest(secret=os.urandom(16).hex(), harness=harness, model=model, effort=effort)


def deliver(store: Store, record: Record, heard: Heard) -> None:
    """Write an answer into a waiting item's journal. One that is at work can only be stopped."""
    gate = item_of(record).gate
    if record.state == "waiting" and gate and (gate.kind != "outage" or heard.choice == "retry"):
        with closing(lifecycle.reopen(store, record.id)) as run:
            if run.record.state == "waiting" and run.record.item == record.item:
                run.answer(heard)
                run.note(state="queued")
    elif heard.choice in _ENDINGS and not _has_heard_its_end(record):
        drive.ask_to_stop(store, record.id)
        if record.state == "waiting":
            deliver(store, record, Heard(choice="retry"))


def _has_heard_its_end(record: Record) -> bool:
    """It is then only queued to end, and a stop would turn a merged item into a cancelled one."""
    results = (each.result for each in journal.read(Path(record.dir)) if isinstance(each, journal.Ended))
    return any(isinstance(result, dict) and result.get("choice") in _ENDINGS for result in results)
