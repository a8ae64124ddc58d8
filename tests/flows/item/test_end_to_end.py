"""The real daemon and the real agent programs, against an emulated GitHub and a real bare remote."""

import threading
import time
from collections import Counter

import sayso
from tests.support.emulated_github import emulated_github
from tests.support.github_server import NAME, TOKEN
from tests.support.loop import ISSUE, ticked, with_remote
from tests.support.model_server import Shell
from tests.support.project import FIXED, eventually
from tests.support.real_agents import report

SOUND = ({"verdict": "SOUND", "findings": []}, {"rulings": [], "missed": [], "plan": None})


class Daemon:
    def __init__(self, project):
        self.project, self.process = project, None

    def restart(self):
        self.kill()
        self.process = self.project.spawn("loop", "serve", "--interval", "0.3")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def until(self, gate):
        def reached():
            assert self.process.poll() is None, self.process.communicate()
            time.sleep(0.1)
            records, log = sayso.ls(), self.project.root / ".git/sayso/loop-events.jsonl"
            assert not log.exists() or "failed" not in log.read_text(), log.read_text()
            assert not any(each.final for each in records), records[0].error
            waiting = [each for each in records if each.state == "waiting"]
            held = [each for each in waiting if each.question.text.startswith(("Not pushed", "This step"))]
            assert not held, held[0].findings
            return next((each for each in waiting if each.question.text.startswith(gate)), None)

        return eventually(reached, 90)


def test_a_label_becomes_a_pull_request_though_the_daemon_is_killed_at_each_phase(
    project, real_agent, monkeypatch
):
    remote, daemon = with_remote(project), Daemon(project)
    at_work, go_on = threading.Event(), threading.Event()

    def slow_fix(_request):
        at_work.set()
        go_on.wait(90)
        return Shell(
            "env > env.seen; grep -q token-of env.seen || sed -i 's/a - b/a + b/' calc.py; rm env.seen"
        )

    real_agent.script(
        {"document": "Use a plus.", "question": None, "reply": None},
        *SOUND,
        slow_fix,
        report("calc.py"),
        *SOUND,
    )
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    with emulated_github() as (url, github):
        project.configure(harnesses=[real_agent.name], github={"repos": [NAME], "apiUrl": url})
        github.post("issues", json={"title": "Fix add", "body": ISSUE})
        github.post("issues/1/labels", json={"labels": ["sayso"]})
        try:
            daemon.restart()
            daemon.until("Choose how")
            daemon.kill()

            checklist = github.get("issues/1/comments").json()[0]
            boxes = [
                "design",
                "implementation",
                "verification",
                "review",
                f"harness-{real_agent.name}",
                "effort-high",
            ]
            github.patch(
                f"issues/comments/{checklist['id']}", json={"body": ticked(checklist["body"], boxes)}
            )
            assert real_agent.requests == []
            github.post("issues/1/comments", json={"body": "/sayso execute"})
            daemon.restart()
            daemon.until("Approve the design")
            daemon.kill()

            github.post("issues/1/comments", json={"body": "/sayso approve"})
            daemon.restart()
            assert at_work.wait(90)
            daemon.restart()  # in the middle of the agent's turn
            go_on.set()
            record = daemon.until("Pull request")
        finally:
            go_on.set()
            daemon.kill()
        assert sayso.loop_once() == []
        said = [each["body"] for each in github.get("issues/1/comments").json()]
        (pull,) = github.get("pulls").json()

    assert Counter(body.partition("\n")[2][:22] for body in said if body.startswith("<!-- sayso:")) == {
        "### Choose how this is": 1,
        "### Approve the design": 1,
        "The pull request is op": 1,
    }
    assert (pull["state"], pull["head"]["ref"], pull["title"]) == ("open", record.branch, "Fix add")
    assert all(
        part in pull["body"] for part in ("Verdict: proven", "grep -q", "Review: sound", "7,200 input")
    )
    assert project.git("show", f"{record.branch}:calc.py", cwd=remote) + "\n" == FIXED
    assert project.git("diff", "--name-only", "main", record.branch, cwd=remote).split() == [
        "calc.py",
        "docs/specs/1/design.md",
    ]
    implementing = real_agent.requests[3]
    assert "Use a plus." in implementing.text  # one conversation
    assert (implementing.effort, len(real_agent.requests)) == ("high", 7)
