import time
from contextlib import closing

import pytest

from sayso.github import remote
from sayso.github.client import Client, Refused, Unavailable, find_token
from sayso.github.repository import Repository
from sayso.model.errors import UsageError
from tests.support.github_server import NAME, TOKEN, Fault, GitHubServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with GitHubServer() as server:
        server.open_issue()
        yield server


@pytest.fixture
def github(server, tmp_path):
    with closing(Client(server.url, tmp_path / "cache")) as client:
        yield Repository(client, NAME)


def statuses(server):
    return [call.status for call in server.calls]


def test_a_second_read_is_conditional_even_in_another_process(server, github, tmp_path):
    github.issue(1)
    with closing(Client(server.url, tmp_path / "cache")) as later:
        assert Repository(later, NAME).issue(1).title == "Fix add"
    server.change(1, title="New")
    assert github.issue(1).title == "New"
    assert statuses(server) == [200, 304, 200]


def test_every_page_is_read_even_when_one_appears_after_a_full_page(server, github):
    for number in range(200):
        server.say(1, str(number))
    assert len(github.comments(1)) == 200
    server.say(1, "last")
    assert [each.text for each in github.comments(1)] == [*map(str, range(200)), "last"]


def test_a_disconnected_read_is_retried_once(server, github):
    server.faults = [Fault("GET")]
    assert github.issue(1).number == 1
    server.faults = [Fault("GET")] * 3
    with pytest.raises(Unavailable, match="cannot reach GitHub"):
        github.issue(1)
    assert statuses(server) == [0, 200, 0, 0]


def test_a_disconnected_graphql_query_is_retried_once(server, github):
    server.faults = [Fault("POST /graphql")]
    assert github.client.graphql('query { search(query: "mutation") { issueCount } } # mutation') == {
        "node": None
    }
    assert statuses(server) == [0, 201]


@pytest.mark.parametrize("document", ["mutation { x }", "# note\nfragment F on T { a }\nmutation M { x }"])
def test_a_mutation_is_never_replayed(server, github, document):
    server.faults = [Fault("POST /graphql")]
    with pytest.raises(Unavailable):
        github.client.graphql(document)
    assert len(server.calls) == 1


@pytest.mark.parametrize("status", [None, 502])
def test_a_write_is_never_replayed(server, github, status):
    server.faults = [Fault("POST", status, lands=True)]
    with pytest.raises(Unavailable):
        github.comment(1, "once")
    assert len(server.comments) == len(server.calls) == 1


@pytest.mark.parametrize(
    "fault",
    [
        Fault("GET", 403, {"Retry-After": 60}),
        Fault("GET", 429),
        Fault("GET", 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3600}),
    ],
)
def test_nothing_is_sent_until_a_rate_limit_ends(server, github, fault, monkeypatch):
    server.faults = [fault]
    for _ in range(2):
        with pytest.raises(Unavailable, match="rate limit holds until"):
            github.issue(1)
    assert len(server.calls) == 1
    later = time.time() + 4000
    monkeypatch.setattr(time, "time", lambda: later)
    assert github.issue(1).number == 1


def test_the_last_allowed_answer_is_used_and_then_sayso_pauses(server, github):
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3600}
    server.faults = [Fault("GET", 200, spent, lands=True)]
    assert github.issue(1).number == 1
    with pytest.raises(Unavailable):
        github.comment(1, "no")
    assert len(server.calls) == 1


def test_the_token_does_not_follow_a_redirect_to_another_server(server, github):
    with GitHubServer() as other:
        server.faults = [Fault("GET", 301, {"Location": f"{other.url}/user"})]
        with pytest.raises(Refused, match="token goes to"):
            github.issue(1)
        assert other.calls == []


def test_an_edit_is_seen_with_or_without_graphql(server, github):
    fresh, at_once, later = (server.say(1, "a") for _ in range(3))
    fresh["updated_at"] = at_once["created_at"]  # a second on, though nobody touched it
    server.edit(later, "b")
    server.edit(at_once, "b", at_once=True)
    assert [github.was_edited(each) for each in github.comments(1)] == [False, True, True]
    server.faults = [Fault("POST /graphql", 404)] * 2
    fresh["updated_at"] = fresh["created_at"].replace("Z", ".001Z")
    assert [github.was_edited(each) for each in github.comments(1)[::2]] == [False, True]


def test_a_renamed_repository_is_followed(server, github):
    server.faults = [Fault("GET", 301, {"Location": f"{server.url}/repos/new/name/issues/1"})]
    assert github.issue(1).number == 1


def test_the_token_is_never_sent_in_the_clear(server, tmp_path):
    with pytest.raises(UsageError, match="must use https"):
        Client("http://github.example.invalid", tmp_path)


def test_the_token_comes_from_the_variable_and_then_from_gh(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="GITHUB_TOKEN"):
        find_token("https://api.example.invalid")
    (tmp_path / "gh").write_text('#!/bin/sh\necho "$1-$2-$4"\n')
    (tmp_path / "gh").chmod(0o755)
    assert find_token("https://api.example.invalid") == "auth-token-example.invalid"
    monkeypatch.setenv("GITHUB_TOKEN", "from-the-variable\n")
    assert find_token("https://api.example.invalid") == "from-the-variable"


def test_git_offers_the_token_to_githubs_host_alone(project):
    env = remote.credentials("https://api.example.invalid", TOKEN)

    def header(url):
        return project.repo.text("config", "--get-urlmatch", "http.extraHeader", url, env=env)

    assert header("https://example.invalid/acme/calc.git").startswith("Authorization: Basic ")
    assert not remote.call(
        project.root, "config", "--get-urlmatch", "http", "https://x.invalid/a", env=env
    ).stdout


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/calc",
        "https://user@GitHub.com/acme/calc.git/",
        "git@github.com:acme/calc.git",
        "ssh://git@github.com:22/acme/calc.git",
    ],
)
def test_a_remote_is_recognised_in_every_spelling(url):
    assert remote.hosted_as(url) == ("github.com", "acme/calc")


@pytest.mark.parametrize(
    "url", ["/srv/acme/calc.git", "../acme/calc", "srv/acme/calc", "file:///srv/acme/calc"]
)
def test_a_path_names_no_repository(url):
    assert remote.hosted_as(url) is None
