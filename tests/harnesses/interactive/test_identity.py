import os
import time
from pathlib import Path

import pytest

from sayso.harnesses.claude import hosting as claude
from sayso.harnesses.codex import hosting as codex
from sayso.harnesses.interactive.transcripts import Conversation
from sayso.model.agent import Agent
from sayso.model.errors import RunError
from tests.support.rollouts import write_rollout

MARKER = "3f9a-marker"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "codex"


@pytest.fixture
def opened(monkeypatch):
    paths, real = [], Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, mode="r", *a, **k: (paths.append(path), real(path, mode, *a, **k))[1]
    )
    return paths


def find():
    return codex.find(MARKER, Path.cwd(), time.time() - 60)


def test_the_conversation_is_the_one_with_the_marker_and_not_the_newest(home, tmp_path):
    thread, path = write_rollout(home, f"[sayso {MARKER}] go", tmp_path)
    _, newer = write_rollout(home, "another", tmp_path)
    with newer.open("a") as file:  # it only came across the marker later
        file.write(path.read_text().splitlines()[1] + "\n")
    assert find() == Conversation(thread, str(path))


def test_two_matches_are_a_failure(home, tmp_path):
    for _ in range(2):
        write_rollout(home, MARKER, tmp_path)
    with pytest.raises(RunError, match="2 Codex conversations"):
        find()


@pytest.mark.parametrize("cwd", [None, "", ".", "/", "/no/such/folder"])
def test_a_directory_that_is_absent_relative_or_different_is_refused(home, cwd):
    write_rollout(home, MARKER, cwd)
    with pytest.raises(RunError, match=r"no absolute working directory|is a conversation in"):
        find()


@pytest.mark.parametrize(
    "thread", ["--last", "a b", "../x", "", None, 7, "01a2d5c8-60c2-7502-8630-1f4afda0ecc4\n"]
)
def test_an_id_that_is_unsafe_as_an_argument_is_refused(home, tmp_path, thread):
    write_rollout(home, MARKER, tmp_path, id=thread)
    with pytest.raises(RunError, match="safe to resume by"):
        find()


@pytest.mark.parametrize("damage", [b"{cut\n", b"[1]\n", b'{"a": "\xff"}\n'])
def test_a_record_that_does_not_parse_is_refused_and_hides_no_other_rollout(home, tmp_path, damage):
    _, path = write_rollout(home, MARKER, tmp_path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\n" + damage, 1))
    assert find() is None
    thread, _ = write_rollout(home, MARKER, tmp_path)
    assert find().id == thread


@pytest.mark.parametrize("depth", [0, 1, 3])
def test_a_link_that_leads_out_is_never_read(home, tmp_path, opened, depth):
    _, path = write_rollout(home, MARKER, tmp_path)
    linked = [path, *path.parents][depth]
    linked.symlink_to(linked.rename(tmp_path / "outside"))
    opened.clear()
    assert find() is None
    assert opened == []


def test_among_ten_thousand_rollouts_only_the_recent_ones_are_read(home, tmp_path, opened):
    for days in range(100):
        _, old = write_rollout(home, MARKER, tmp_path, written=time.time() - 600 - days * 86400)
        for number in range(99):
            os.link(old, old.with_name(f"rollout-{days}-{number}.jsonl"))
    thread, path = write_rollout(home, MARKER, tmp_path)
    opened.clear()
    assert find().id == thread
    assert opened == [path]


def test_a_bound_conversation_is_not_looked_for_again(home, tmp_path):
    _, path = write_rollout(home, MARKER, tmp_path)
    bound = find()
    _, other = write_rollout(home, MARKER, tmp_path)
    assert codex.transcript(bound, tmp_path) == path
    other.replace(path)
    with pytest.raises(RunError, match="no longer holds"):
        codex.transcript(bound, tmp_path)
    path.unlink()
    with pytest.raises(RunError, match="is gone"):
        codex.transcript(bound, tmp_path)


def test_a_launch_adds_nothing_that_gets_around_a_guard():
    agent, bound = Agent(name="codex", program="codex"), Conversation("ID", "")
    connectors = ("apps", "browser_use", "browser_use_external", "in_app_browser", "computer_use")
    assert codex.command(agent, ["--search"], "", bound, []) == [
        "codex",
        "resume",
        "--no-daemon",
        *(word for name in connectors for word in ("-c", f"features.{name}=false")),
        "--search",
        "--",
        "ID",
    ]
    *words, settings, _ = claude.command(agent, ['--settings={"theme": "dark"}', "--verbose"], "ID", None, [])
    assert words == ["claude", "--verbose", "--session-id", "ID", "--settings"]
    assert settings.startswith('{"disableClaudeAiConnectors": true, "theme": "dark", "hooks": {"Stop": ')
