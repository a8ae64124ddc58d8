"""A delegate asks a question, gets its answer, and has its diff applied and judged."""

from sayso.api.delegating import delegate
from sayso.api.replying import reply
from sayso.demo.stage import CHECK, PROGRAM, Stage, turn

TASK = f"Do: make add() right for negative numbers.\nVerify: `{CHECK}`\n"
QUESTION = """## TASK
add() drops the signs of its arguments.

## NOTES
Should add() keep the signs, or refuse negative numbers?
- Keep the signs
- Refuse them

STATUS: NEEDS_FOLLOW_UP"""
ANSWER = "Keep the signs"
PROPOSAL = """## TASK
add() now keeps the signs.

## MUST DO
```diff
--- a/calc.py
+++ b/calc.py
@@ -1,2 +1,2 @@
 def add(a, b):
-    return abs(a) + abs(b)
+    return a + b
```

## NOTES
Only whole numbers are tested.

STATUS: DONE"""


def play(stage: Stage) -> None:
    stage.say(f"A scripted, read-only agent gets this task.\n\n{TASK}")
    stage.heading("It needs a decision, so the run waits in the inbox")
    waiting = delegate(TASK, harness=stage.agent("asker", turn(QUESTION), turn(PROPOSAL)), cwd=stage.root)
    stage.show(waiting)
    stage.heading(f'sayso reply last "{ANSWER}"')
    stage.show(reply(waiting.id, ANSWER, cwd=stage.root))
    stage.say("With codex or claude installed, try a real agent in a repository of yours:\n")
    stage.say(f'  {PROGRAM} delegate "Fix the failing test" --worktree')
