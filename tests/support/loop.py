"""A project with a bare remote and a GitHub of its own, for tests of the loop."""

import json
import re

import pytest

import sayso
from tests.support.github_server import MAINTAINER, NAME, TOKEN, GitHubServer
from tests.support.project import BROKEN, FIXED, report

CHECK = "grep -q 'a + b' calc.py"
ISSUE = f"add() subtracts.\n\nVerify: {CHECK}\n"
FIX = (f"printf '{FIXED}' > calc.py", report("calc.py"))
SOUND = json.dumps({"verdict": "SOUND", "findings": []})
NOTHING_MISSED = json.dumps({"rulings": [], "missed": [], "plan": None})
FINDING = {"severity": "high", "claim": "Misses @everyone", "path": "calc.py", "line": 2, "quote": "return a"}
OBJECTS = json.dumps({"verdict": "NEEDS REVISION", "findings": [FINDING]})
CONFIRMS = json.dumps({"rulings": [{"id": "F1", "ruling": "CONFIRMED", **FINDING}], "missed": []})


def draft(document=None, question=None, reply=None):
    return json.dumps({"document": document, "question": question, "reply": reply})


def with_remote(project):
    """Commits the broken code, and gives the bare repository that it is pushed to."""
    project.commit({"calc.py": BROKEN})
    remote = project.folder / "remote.git"
    project.git("clone", "-q", "--bare", ".", remote)
    project.git("remote", "add", "origin", remote)
    return remote


def ticked(checklist, boxes):
    """The checklist with just these boxes ticked, each where it first stands."""
    body = checklist.replace("[x]", "[ ]")
    for box in boxes:
        body, found = re.subn(rf"\[ \] {box}$", f"[x] {box}", body, count=1, flags=re.MULTILINE)
        assert found, f"{box} is not offered"
    return body


class Loop:
    """Plays the people on issue 1. Each of their acts is followed by one pass of the poller."""

    def __init__(self, project, github):
        self.project, self.github = project, github
        self.remote = with_remote(project)
        project.configure(github={"repos": [NAME], "apiUrl": github.url})

    def agents(self, *turns, critic=(SOUND,), validator=(NOTHING_MISSED,)):
        self.project.agent(*turns)
        self.project.agent(*critic, name="critic")
        self.project.agent(*validator, name="validator")
        self.project.configure(review={"critic": "critic", "validator": "validator"})

    @property
    def record(self):
        return sayso.loop_status(1)[0]

    @property
    def last(self):
        return self.github.ours()[-1]["body"]

    @property
    def checklist(self):
        return [each for each in self.github.ours(1) if "**Phases**" in each["body"]][-1]

    def poll(self):
        sayso.loop_once()
        return self.record

    def open(self, body=ISSUE):
        self.github.open_issue(body=body)
        return self.poll()

    def say(self, text, by=MAINTAINER, on=1, **more):
        self.github.say(on, text, by, **more)
        return self.poll()

    def tick(self, *boxes):
        self.github.edit(self.checklist, ticked(self.checklist["body"], boxes))

    def execute(self, *boxes):
        if not self.github.issues:
            self.open()
        self.tick(*boxes)
        return self.say("/sayso execute")

    def pushed(self, path):
        return self.project.git("show", f"{self.record.branch}:{path}", cwd=self.remote) + "\n"

    @property
    def branches(self):
        return self.project.git("for-each-ref", "--format=%(refname:short)", cwd=self.remote).split()

    def events(self, name):
        lines = (self.project.repo.home / "loop-events.jsonl").read_text().splitlines()
        return [(each["subject"], each["facts"]) for each in map(json.loads, lines) if each["event"] == name]


@pytest.fixture
def loop(project, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with GitHubServer() as github:
        yield Loop(project, github)
