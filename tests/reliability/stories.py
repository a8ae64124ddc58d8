"""Each flow from start to end, as a user would get through it if sayso were killed on the way."""

import signal
import subprocess
import sys
from pathlib import Path

import sayso
from sayso.cli.main import main
from tests.support import delegating, planning
from tests.support.landing import work
from tests.support.loop import CHECK, FIX, draft
from tests.support.project import BROKEN, FIXED, eventually


class Mortal:
    """Runs commands, one of which is killed at `moment`."""

    def __init__(self, project, moment=""):
        self.project, self.moment, self.killed = project, moment, False
        self.listing = project.folder / "moments"
        self.listing.touch()

    def __call__(self, *arguments):
        """Says whether the command lived."""
        if self.killed:  # the rest needs no process of its own
            main(list(map(str, arguments)))
            return True
        command = [sys.executable, "-P", Path(__file__).with_name("dying.py"), self.listing, self.moment]
        done = subprocess.run([*command, *arguments], stdin=subprocess.DEVNULL, capture_output=True)
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        if done.returncode != -signal.SIGKILL:
            return True
        self.killed = True
        eventually(lambda: not any("State: running" in path.read_text() for path in self._statuses()), 30)
        return False

    def _statuses(self):
        """What a script polls. It runs no command of sayso's, which would close a killed run on sight."""
        return [*self.project.repo.home.glob("runs/[!.]*/status.md"), *self.project.folder.glob("status.md")]


def _take_back(project):
    for record in sayso.ls():
        assert record.verdict in ("error", "proven", "needs-revision"), record
        assert f"State: {record.state}" in Path(record.dir, "status.md").read_text()
        if record.changes:
            sayso.undo(record.id, everything=True)
    assert project.git("status", "--short") == ""


def task(loop, command):
    project = loop.project
    project.agent(FIX)
    arguments = ["-m", "Fix add", "--check", CHECK]
    command("run", *arguments, project.folder / "handoff.md", project.folder / "status.md")
    assert len(project.calls()) <= 1
    _take_back(project)
    assert sayso.run(message="Fix add", checks=[CHECK]).verdict == "proven"


def review(loop, command):
    project = loop.project
    project.commit({"plan.md": planning.PLAN})
    planning.reviewers(project, validator=planning.CONFIRMS.replace("CONFIRMED", "UNVERIFIABLE"))
    if command("review", "plan", "plan.md"):
        command("reply", "last", "accept")
    if not sayso.ls():
        sayso.review_plan("plan.md")
    if sayso.show().verdict == "error":
        sayso.resume_review("last")
    if sayso.show().state == "waiting":
        sayso.reply("last", "accept")
    assert (sayso.show().verdict, project.read("plan.md")) == ("needs-revision", planning.REVISED)


def delegate(loop, command):
    project = loop.project
    project.agent(delegating.asks(), delegating.done())
    if command("delegate", delegating.TASK):
        command("reply", "last", "Plus.")
    if sayso.inbox():
        assert sayso.reply("last", "Plus.").verdict == "proven"
    assert len(project.calls()) <= 2
    _take_back(project)


def land(loop, command):
    project = loop.project
    project.commit({"old": "old\n", "notes": "notes\n"})
    run = work(project, "Fix", f"{FIX[0]}; rm old; echo new > new", CHECK, "calc.py", "old", "new")
    project.write({"notes": "mine\n"})
    start = project.git("rev-parse", "HEAD")
    command("land", run.id)
    if project.git("rev-parse", "HEAD") == start:
        assert (project.read("calc.py"), project.git("status", "--short")) == (BROKEN, " M notes")
    assert sayso.land([run.id])[0].landed == project.git("rev-parse", "HEAD")
    assert (project.git("rev-parse", "HEAD~"), project.git("status", "--short")) == (start, " M notes")
    assert (project.read("calc.py"), project.read("notes")) == (FIXED, "mine\n")


def item(loop, command):
    project, github = loop.project, loop.github
    answers = project.folder / "design", project.folder / "report"
    for path, answer in zip(answers, (draft("Use a plus."), FIX[1]), strict=True):
        path.write_text(answer)
    loop.agents((f"if test -d docs; then {FIX[0]}; cat {answers[1]}; else cat {answers[0]}; fi", ""))

    def poll(gate):
        if not command("loop", "once"):
            sayso.loop_once()
        record = loop.record
        assert (record.question.text if record.question else record.standing).startswith(gate), record

    github.open_issue(body=f"Verify: {CHECK}")
    poll("Choose how")
    loop.tick("design", "implementation", "verification")
    github.say(1, "/sayso execute")
    poll("Approve the design")
    github.say(1, "/sayso approve")
    poll("Pull request #2")
    github.change(2, state="closed", merged_at="2027-01-02T08:30:00Z")
    poll("proven")
    assert (len(sayso.ls()), len(github.ours()), len(github.pulls)) == (1, 3, 1)
    assert (loop.pushed("calc.py"), loop.pushed("docs/specs/1/design.md")) == (FIXED, "Use a plus.\n")
    assert len(project.calls()) <= 3  # only a turn that was cut short is taken again


STORIES = {story.__name__: story for story in (task, review, delegate, land, item)}
