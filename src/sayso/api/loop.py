"""The GitHub loop: labelled issues become pull requests."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from msgspec.structs import replace

from sayso.files import lock_or_refuse
from sayso.fleet import poll
from sayso.fleet.poll import Poller, checkouts, item_of
from sayso.fleet.poll.events import Event, Events
from sayso.flows.item.selection import choose_agent
from sayso.flows.shared import drive
from sayso.flows.shared.project import PathLike, Project, open_project
from sayso.flows.shared.requests import require_positive
from sayso.git.core.repo import Repo
from sayso.git.snapshot.snapshots import main_checkout
from sayso.github.listening import Heard
from sayso.hosting import hosted
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.runs import lifecycle
from sayso.runs.run import Watcher
from sayso.runs.store import Store
from sayso.views.text import one_line

INTERVAL = 30.0
JOBS = 2

_ISSUE = re.compile(
    rf"(?:({checkouts.NAME})#|#|https?://[^/]+/({checkouts.NAME})/issues/)?0*([1-9]\d{{0,9}})(?:[/#?].*)?",
    re.ASCII,
)


def loop_start(
    issue: str | int,
    *,
    harness: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Start a labelled issue. It then waits at its first gate, with these choices ticked."""
    project = _open(cwd, watcher)
    name, number = _parse(project, issue)
    agent = choose_agent(project.config, harness, model, effort)
    request = poll.new_request(agent.name if harness or model or effort else None, model, agent.effort)
    with closing(_poller(project, name, _events(project))) as poller:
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


def loop_once(*, cwd: PathLike | None = None, watcher: Watcher | None = None) -> list[Record]:
    """One pass: take in what happened on GitHub, and advance each item until it waits or ends."""
    project = _open(cwd, watcher)
    events, faults = _events(project), []
    moved: list[Record] = []
    for name in checkouts.names(project.repo, project.config):
        try:
            moved += _pass(project, name, events)
        except UsageError:
            raise
        except SaysoError as fault:
            faults.append(f"{name}: {fault}")
    if faults:
        raise SaysoError("; ".join(faults))
    return moved


def loop_serve(
    *,
    interval: float = INTERVAL,
    jobs: int = JOBS,
    stop: threading.Event | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> None:
    """Poll until `stop` is set. Each item works in a process of its own, which outlives this one."""
    from sayso.fleet.queue import local_queue

    project, stop = _open(cwd, watcher), stop or threading.Event()
    names, events = checkouts.names(project.repo, project.config), _events(project)
    require_positive("--interval", interval)
    require_positive("--jobs", jobs)
    lifecycle.require_writable(project.store)
    refusal = SaysoError("`sayso loop serve` is already running for this checkout")
    lock = lock_or_refuse(project.repo.home / "loop.lock", refusal)
    with lock, local_queue(project.repo, "loop", jobs) as queue:
        labels = ", ".join(project.config.github.labels)
        project.tell(f"polling {', '.join(names)} every {interval:g} s for issues labelled {labels}")
        while not stop.is_set():
            for name in names:
                with _surviving(events, name), closing(_poller(project, name, events)) as poller:
                    poller.poll(partial(queue.submit, poller.store.repo))
            stop.wait(interval)


@contextmanager
def _surviving(events: Events, name: str) -> Iterator[None]:
    """A pass that fails is only an event. Bad config is not, since no later pass would do better."""
    try:
        yield
    except UsageError:
        raise
    except (SaysoError, OSError) as fault:
        events.say("poll.failed", name, cause=str(fault))
    else:
        events.resolve("poll.failed", name)


def loop_status(issue: str | int | None = None, *, cwd: PathLike | None = None) -> list[Record]:
    """The latest run of each item, newest first, with any dialog that waits for the operator."""
    project = _open(cwd, None)
    wanted = None if issue is None else _parse(project, issue)
    latest: dict[tuple[str, int], Record] = {}
    for _, record in _items(project):
        latest.setdefault((item_of(record).repo, item_of(record).number), record)
    return [_with_dialog(record) for key, record in latest.items() if wanted in (None, key)]


def loop_stop(issue: str | int, *, cwd: PathLike | None = None) -> Record:
    """End the item. Its worktree, branch and pull request stay."""
    store, record = _under_way(_open(cwd, None), issue)
    poll.deliver(store, record, Heard(choice="stop", text="stopped with `sayso loop stop`"))
    if record.state == "waiting" and store.read(record.id).state == "queued":
        return _advance_here(store, record.id)  # which says so on GitHub
    stopped = drive.cancel(store, record.id)
    if item_of(record).session:
        hosted.session_of(record.id).end()
    return stopped


def loop_attach(issue: str | int, *, cwd: PathLike | None = None) -> list[str]:
    """The command that joins the item's tmux session, with the agent resumed in it if it had gone."""
    store, record = _under_way(_open(cwd, None), issue)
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


def _open(cwd: PathLike | None, watcher: Watcher | None) -> Project:
    """The operator's project. An item's worktree holds the agent's idea of the config, which never counts."""
    main = main_checkout(Repo.discover(cwd))
    return open_project(main.root if main else cwd, watcher)


def _events(project: Project) -> Events:
    def tell(said: Event) -> None:
        if said.facts.get("missing") != project.config.github.labels:  # most issues have none of the labels
            facts = " ".join(f"{key}={value}" for key, value in said.facts.items())
            project.tell(one_line(f"{said.time} {said.event} {said.subject} {facts}"))

    return Events(project.repo.home / "loop-events.jsonl", tell)


def _poller(project: Project, name: str, events: Events) -> Poller:
    store = Store(checkouts.obtain(project.repo, project.config, name))
    return Poller(store, project.config, name, events)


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


def _pass(project: Project, name: str, events: Events) -> Iterator[Record]:
    with closing(_poller(project, name, events)) as poller:
        queued: list[str] = []
        poller.poll(queued.append)
    for run_id in queued:
        yield _advance_here(poller.store, run_id, project.watcher)


def _advance_here(store: Store, run_id: str, watcher: Watcher | None = None) -> Record:
    run = drive.take_up(store, run_id, watcher)
    if run and run.stop_reason and not run.record.final:
        raise KeyboardInterrupt
    return run.record if run else store.read(run_id)
