"""An item that an earlier release left waiting goes on in this one. Mend the code, never the recording."""

import json
import shutil
from pathlib import Path

import pytest

import sayso
from tests.support.github_server import TOKEN, GitHubServer
from tests.support.loop import FIX, Loop
from tests.support.project import FIXED
from tests.support.recordings import FIXTURES, restore


@pytest.mark.parametrize("number", [1, 2])
def test_an_item_that_waited_at_its_design_goes_on_to_a_pull_request(project, monkeypatch, number):
    recording = FIXTURES / f"format-{number}-waiting-item"
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with GitHubServer() as github:
        github.load(json.loads((recording / "github.json").read_text()))
        restore(recording, project, github.url)
        (waiting,) = sayso.inbox()
        journal = Path(waiting.dir, "journal.jsonl").read_text()
        project.git("worktree", "add", "-b", waiting.branch, waiting.worktree)
        shutil.copytree(recording / "worktree", waiting.worktree, dirs_exist_ok=True)
        loop = Loop(project, github)
        loop.agents(FIX)
        assert loop.poll().question.text == "Approve the design?"

        record = loop.say("/sayso approve")

        assert (record.id, record.item.pull, record.item.verdict) == (waiting.id, 2, "proven")
        assert (loop.pushed("calc.py"), loop.pushed("docs/specs/1/design.md")) == (FIXED, "Use a plus.\n")
    assert len(github.ours(1)) == 3  # the checklist, the design and the pull request, each once
    [(_, thread)] = project.calls()
    assert thread in journal
    assert project.calls("critic") == []
