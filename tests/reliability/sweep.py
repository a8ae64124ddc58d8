"""Kills each flow at every one of its steps, which takes a while: `pytest tests/reliability/sweep.py`.

A moment that fails here goes into test_kills.py.
"""

import pytest

from tests.reliability.stories import STORIES, Mortal
from tests.support.github_server import TOKEN, GitHubServer
from tests.support.loop import Loop
from tests.support.project import Project


@pytest.mark.parametrize("story", STORIES)
def test_a_kill_at_any_step_loses_and_repeats_nothing(story, tmp_path, monkeypatch, subtests):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)

    def play(number, moment):
        project = Project(tmp_path / str(number))
        monkeypatch.chdir(project.root)
        with GitHubServer() as github:
            STORIES[story](Loop(project, github), command := Mortal(project, moment))
        return command

    for number, moment in enumerate(play(0, "").listing.read_text().splitlines(), 1):
        with subtests.test(moment):
            assert play(number, moment).killed
