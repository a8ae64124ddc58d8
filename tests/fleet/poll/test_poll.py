import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import sayso
from sayso.fleet import poll
from sayso.model.errors import SaysoError
from tests.support.github_server import NAME, OUTSIDER, Fault
from tests.support.loop import FIX
from tests.support.project import eventually


@pytest.fixture
def github(loop):
    loop.agents(FIX)
    return loop.github


def armed():
    sayso.loop_once()
    return sorted(record.item.number for record in sayso.loop_status())


def test_an_issue_needs_all_the_labels_and_each_change_in_what_it_lacks_is_said_once(loop, github):
    loop.project.configure(github=loop.project.config["github"] | {"labels": ["sayso", "Ready", "small"]})
    github.open_issue(labels=["sayso"])
    for label in ("unrelated", "ready"):
        assert armed() == armed() == []
        github.label(1, label)
    assert armed() == []
    assert loop.events("poll.item_filtered") == [
        (f"{NAME}#1", {"missing": ["Ready", "small"]}),
        (f"{NAME}#1", {"missing": ["small"]}),
    ]
    github.label(1, "small")
    assert armed() == [1]


def test_only_someone_with_write_permission_can_start_an_issue(github):
    github.open_issue(by=OUTSIDER)  # as an issue template does
    github.open_issue(by="triager")
    github.say(1, "/sayso start", OUTSIDER)
    assert armed() == []
    github.say(2, "/sayso start")
    github.say(2, "<!-- sayso:0123 -->\nA forged marker holds nothing back.", OUTSIDER)
    assert armed() == [2]


def test_an_idle_poll_makes_three_calls_and_none_counts_against_the_limit(github):
    for _ in range(4):
        github.open_issue()
    for _ in range(2):
        sayso.loop_once()
    github.calls.clear()
    assert sayso.loop_once() == []
    assert [call.status for call in github.calls] == [304] * 3
    github.say(3, "/sayso stop")
    assert [record.item.number for record in sayso.loop_once()] == [3]


def test_a_comment_that_github_shows_late_is_still_heard(loop, github, monkeypatch):
    loop.open()
    github.say(1, "/sayso stop")["on"] = None  # in the repository's list, and not yet in the issue's
    loop.poll()
    monkeypatch.setattr(
        github, "answer", lambda *request, real=github.answer: late(request[1], real(*request))
    )

    def late(path, value):
        return github.comments if path.endswith("/issues/1/comments") else value

    assert loop.poll().state == "waiting"
    monkeypatch.setattr(poll, "_REPLICA_LAG", 0)
    assert loop.poll().verdict == "cancelled"


def test_a_pass_that_was_cut_short_loses_no_command(loop, github):
    loop.open()
    github.say(1, "/sayso stop")
    github.faults = [Fault("GET .*/issues/1/comments", 500)]
    with pytest.raises(SaysoError, match="500"):
        sayso.loop_once()
    assert loop.poll().verdict == "cancelled"


def test_the_poller_rebuilds_all_that_it_knows(loop, github):
    first = loop.open()
    shutil.rmtree(loop.project.repo.home / "github")
    assert loop.say("/sayso stop").id == first.id
    shutil.rmtree(loop.project.repo.home)
    assert armed() == []  # GitHub alone shows that this label was acted on


def test_another_repository_is_worked_on_in_a_clone_of_its_own(loop, github):
    loop.project.git("remote", "set-url", "origin", "https://example.invalid/some/other.git")
    github.clone_url = str(loop.remote)
    record = loop.execute("implementation")
    assert record.item.pull == 2
    assert record.checkout.endswith(NAME)


def test_the_daemon_says_an_outage_once_and_outlives_it(loop, github):
    github.open_issue()
    github.faults = [Fault("GET", 500)] * 3
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        serving = pool.submit(sayso.loop_serve, interval=0.05, stop=stop)
        try:
            eventually(lambda: serving.done() or [each for each in sayso.ls() if each.state == "waiting"])
            with pytest.raises(SaysoError, match="already running"):
                sayso.loop_serve(stop=stop)
        finally:
            stop.set()
        serving.result()
    assert (len(loop.events("poll.failed")), len(github.ours())) == (1, 1)
