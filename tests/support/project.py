"""A real repository, with scripted agents and the real command line."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from sayso.git.core.repo import Repo

BROKEN = "def add(a, b):\n    return a - b\n"
FIXED = "def add(a, b):\n    return a + b\n"


def report(*files, outcome="done", summary="Did it.", risks=("Only tried once.",), **more):
    """A worker's JSON answer."""
    fields = {
        "outcome": outcome,
        "summary": summary,
        "files_changed": files,
        "validation": [],
        "risks": risks,
    }
    return json.dumps(fields | more)


def eventually(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


class Child(subprocess.Popen):
    def __exit__(self, kind, *rest):
        if kind:  # or a failed test would wait for ever
            self.kill()
        super().__exit__(kind, *rest)


class Project:
    def __init__(self, folder, name="repo"):
        self.folder = Path(
            folder
        )  # outside the repository: for scripts, prompts and other things of the test
        self.root = self.folder / name
        self.config = {"harnesses": []}
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    @property
    def repo(self):
        return Repo.discover(self.root)

    def git(self, *arguments, cwd=None):
        done = subprocess.run(["git", *map(str, arguments)], cwd=cwd or self.root, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return os.fsdecode(done.stdout).rstrip("\n")

    def write(self, files):
        """Text or bytes for each path; None deletes it."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_text()

    def commit(self, files=None, message="Work"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def configure(self, **keys):
        """Set keys in the user's own config, which needs no trust."""
        self.config |= keys
        path = Path(os.environ["XDG_CONFIG_HOME"], "sayso", "config.yaml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.config))

    def agent(self, *turns, name="scripted"):
        """Declare a `command` harness, the default if it is the first.

        A turn is an answer, or a pair of a shell script and an answer. The last turn repeats.
        """
        home = self.folder / f"agent-{name}"
        home.mkdir(exist_ok=True)
        for old in home.iterdir():
            old.unlink()
        for number, turn in enumerate(turns, 1):
            script, answer = turn if isinstance(turn, tuple) else ("", turn)
            (home / f"{number}.sh").write_text(script)
            (home / f"{number}.answer").write_text(answer)
        (home / "play").write_text(
            'home=${0%/*}; echo "$SAYSO_ROLE $SAYSO_THREAD" >> "$home/calls"\n'
            'n=$(($(wc -l < "$home/calls")))\n'
            f'cat > "$home/$n.prompt"; [ "$n" -le {len(turns)} ] || n={len(turns)}\n'
            '. "$home/$n.sh"; cat "$home/$n.answer"\n'
        )
        entries = {entry["name"]: entry for entry in self.config["harnesses"]}
        is_default = next(iter(entries), name) == name
        entries[name] = {"name": name, "command": ["sh", str(home / "play")], "default": is_default}
        self.configure(harnesses=list(entries.values()))
        return name

    def calls(self, name="scripted"):
        """(role, thread) for each turn that the agent was given."""
        path = self.folder / f"agent-{name}" / "calls"
        return [tuple(line.split()) for line in path.read_text().splitlines()] if path.exists() else []

    def prompts(self, name="scripted"):
        home = self.folder / f"agent-{name}"
        return [(home / f"{number}.prompt").read_text() for number in range(1, len(self.calls(name)) + 1)]

    def spawn(self, *arguments, cwd=None, env=None, stdin=subprocess.DEVNULL):
        """Start the command line."""
        return Child(
            [sys.executable, "-P", "-m", "sayso", *map(str, arguments)],
            cwd=cwd or self.root,
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def sayso(self, *arguments, input="", **options):
        """Run the command line to its end. With --json, the result has the document as `.json`."""
        with self.spawn(*arguments, stdin=subprocess.PIPE, **options) as child:
            stdout, stderr = child.communicate(input, timeout=300)
        done = subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)
        done.json = json.loads(stdout) if "--json" in arguments and stdout else None
        return done
