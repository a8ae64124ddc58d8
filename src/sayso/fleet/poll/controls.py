"""What an operator does to one item: start it, look at it, join it or stop it."""

import re
from collections.abc import Iterator
from contextlib import closing

from msgspec.structs import replace

from sayso.fleet import poll
from sayso.fleet.poll import checkouts, item_of
from sayso.fleet.poll.passes import advance_here, events_of, poller_of
from sayso.flows.item import hosted
from sayso.flows.item.selection import choose_agent
from sayso.flows.shared import drive
from sayso.flows.shared.project import Project
from sayso.github.listening import Heard
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.runs import lifecycle
from sayso.runs.store import Store

_ISSUE = re.compile(
    rf"(?:({checkouts.NAME})#|#|https?://[^/]+/({checkouts.NAME})/issues/)?0*([1-9]\d{{0,9}})(?:[/#?].*)?",
    re.ASCII,
)


def start(
    project: Project, issue: str | int, harness: str | None, model: str | None, effort: str | None
) -> Record:
    name, number = _parse(project, issue)
    agent = choose_agent(project.config, harness, model, effort)
    request = poll.new_request(agent.name if harness or model or effort else None, model, agent.effort)
    with closing(poller_of(project, name, events_of(project))) as poller:
        started = poller.start(number, request)
    if isinstance(started, Record):
        if harness or model or effort:
            raise SaysoError(
                f"{name}#{number} is under way as run {started.id}; its checklist holds the choices"
            )
        return started
    record = drive.launch(started)
    if record.final:
        raise SaysoError(f"{name}#{number} could not be started: {record.error}")
    return record


def status(project: Project, issue: str | int | None) -> list[Record]:
    wanted = None if issue is None else _parse(project, issue)
    latest: dict[tuple[str, int], Record] = {}
    for _, record in _items(project):
        latest.setdefault((item_of(record).repo, item_of(record).number), record)
    return [_with_dialog(record) for key, record in latest.items() if wanted in (None, key)]


def stop(project: Project, issue: str | int) -> Record:
    store, record = _under_way(project, issue)
    poll.deliver(store, record, Heard(choice="stop", text="stopped with `sayso loop stop`"))
    if record.state == "waiting" and store.read(record.id).state == "queued":
        return advance_here(store, record.id)  # which says so on GitHub
    stopped = drive.cancel(store, record.id)
    if item_of(record).session:
        hosted.session_of(record.id).end()
    return stopped


def attach(project: Project, issue: str | int) -> list[str]:
    store, record = _under_way(project, issue)
    if not item_of(record).session or not record.agent:
        raise SaysoError(
            f"{item_of(record).name} has no tmux session: that needs `host: tmux` and an agent that has "
            f"started. `sayso logs {record.id}` shows what it has printed"
        )
    session = hosted.session_of(record.id)
    if record.state == "waiting" and not ((pane := session.pane()) and pane.running):
        with closing(lifecycle.reopen(store, record.id)) as run:
            hosted.resume(run, record.agent)
    return session.attach_command()


def _parse(project: Project, issue: str | int) -> tuple[str, int]:
    found = _ISSUE.fullmatch(str(issue).strip())
    if not found:
        raise UsageError(f"`{issue}` is not an issue; write 12, owner/name#12 or its address")
    names = checkouts.names(project.repo, project.config)
    given = found[1] or found[2]
    fitting = [name for name in names if given is None or name.lower() == given.lower()]
    if len(fitting) != 1:
        raise UsageError(
            f"name the issue as owner/name#{found[3]}, in one of github.repos: {', '.join(names)}"
        )
    return fitting[0], int(found[3])


def _items(project: Project) -> Iterator[tuple[Store, Record]]:
    names = checkouts.names(project.repo, project.config)
    found = (checkouts.existing(project.repo, project.config, name) for name in names)
    for store in map(Store, dict.fromkeys(filter(None, found))):
        yield from ((store, record) for record in poll.items(store))


def _under_way(project: Project, issue: str | int) -> tuple[Store, Record]:
    name, number = _parse(project, issue)
    for store, record in _items(project):
        if not record.final and item_of(record).name.lower() == f"{name.lower()}#{number}":
            return store, record
    raise SaysoError(f"{name}#{number} is not under way; `sayso loop status` lists the items")


def _with_dialog(record: Record) -> Record:
    if record.final or not item_of(record).session:
        return record
    return replace(
        record, item=replace(item_of(record), dialog=hosted.open_dialog(hosted.session_of(record.id)))
    )
