"""A night's batch in a few seconds, kept so that the page has something to show."""

import shlex

from sayso.api.batching import batch
from sayso.api.delegating import delegate
from sayso.api.tasks import run
from sayso.demo import challenge
from sayso.demo.stage import BENT, CHECK, FIXED_CALC, PROGRAM, PYTHON, Stage, report, turn
from sayso.views.batch import summary

DOUBLE = "from calc import add\n\n\ndef double(a):\n    return add(a, a)\n"
TEST_DOUBLE = """import unittest

from double import double


class DoubleTest(unittest.TestCase):
    def test_negative(self):
        self.assertEqual(double(-4), -8)
"""
DIVIDE = f"Do: Add divide()\nVerify: `{PYTHON} -c 'from divide import divide; assert divide(6, 3) == 2'`\n"
QUESTION = "## NOTES\nShould divide(7, 2) give 3.5, or 3?\n\nSTATUS: NEEDS_FOLLOW_UP"
PROPOSAL = """## TASK
Added divide(). This agent is scripted, so it writes the same whatever you answer.

## MUST DO
```diff
--- /dev/null
+++ b/divide.py
@@ -0,0 +1,2 @@
+def divide(a, b):
+    return a / b
```

STATUS: DONE"""
# name: the task, what the agent says, what it writes, and how long it takes
TASKS = {
    "fix-add": (f"Verify: `{CHECK}`", "Fixed add() for negative numbers.", {"calc.py": FIXED_CALC}, 1.0),
    "add-double": (
        f"After: fix-add\nVerify: `{CHECK}`",
        "Added double(), with a test.",
        {"double.py": DOUBLE, "test_double.py": TEST_DOUBLE},
        1.0,
    ),
    "keep-signs": (f"Verify: `{CHECK}`", "Reworked add(); all tests pass.", BENT, 2.0),
    "write-readme": ("Target: README.md", "Wrote a README.", {"README.md": "# calc\n"}, 3.0),
    "speed-up-add": ("Target: calc.py", "add() is now twice as fast.", {}, 1.5),
}


def play(stage: Stage) -> None:
    for name, (task, claim, files, seconds) in TASKS.items():
        harness = stage.agent(f"agent-{name}", turn(report(claim, *(files or ["calc.py"])), files, seconds))
        stage.commit({f"tasks/{name}.md": f"Harness: {harness}\n{task}\n"})
    stage.heading("sayso batch tasks --no-suite")
    stage.say(summary(batch(["tasks"], suite=False, cwd=stage.root)))
    worker, challenger = challenge.cast(stage)
    run(
        "median.md",
        harness=worker,
        challenger=challenger,
        checks=[f"{CHECK} test_stats"],
        suite=False,
        worktree=True,
        cwd=stage.root,
    )
    asker = stage.agent("asker", turn(QUESTION), turn(PROPOSAL))
    delegate(DIVIDE, harness=asker, worktree=True, cwd=stage.root)
    stage.keep = True
    stage.say("\nThe repository is kept, with a question and an objection waiting. To read the runs:\n")
    root, config = shlex.quote(str(stage.root)), shlex.quote(str(stage.config))
    stage.say(f"  cd {root} && SAYSO_CONFIG={config} {PROGRAM} ui")
