"""A delegate's answers, and a repository for it to work in."""

import json

import pytest

from tests.support.project import BROKEN

CHECK = "grep -q 'a + b' calc.py"
TASK = f"Fix add\nVerify: `{CHECK}`\n"
FIX = "--- a/calc.py\n+++ b/calc.py\n@@ -1,2 +1,2 @@\n def add(a, b):\n-    return a - b\n+    return a + b"


def answer(status, *, diff="", notes="", verification="", calls=None):
    parts = [
        f"## MUST DO\n```diff\n{diff}\n```" if diff else "",
        f"## VERIFICATION\n```sh\n{verification}\n```" if verification else "",
        f"## NOTES\n{notes}" if notes else "",
        f"```json codex-tool-calls\n{json.dumps(calls)}\n```" if calls is not None else "",
        f"STATUS: {status}",
    ]
    return "\n\n".join(filter(None, parts))


def done(diff=FIX, **parts):
    return answer("DONE", diff=diff, **parts)


def asks(notes="Which sign?", **parts):
    return answer("NEEDS_FOLLOW_UP", notes=notes, **parts)


def call(tool, **fields):
    return {"tool": tool, **fields}


@pytest.fixture
def codex(project, real_agents):
    """The real Codex as the default harness, in a repository whose add() is broken."""
    project.commit({"calc.py": BROKEN, ".gitignore": ".env\n"}, "Start the calculator")
    project.configure(harnesses=[{"name": "codex", "default": True}, {"name": "claude"}])
    return real_agents.codex
