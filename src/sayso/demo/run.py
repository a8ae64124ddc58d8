"""Three agents get the same task: one does it, one only says so, and one bends the test.

Then a fourth is sincerely wrong.
"""

from sayso.api.tasks import run
from sayso.api.undoing import undo
from sayso.demo import challenge
from sayso.demo.stage import BENT, CHECK, FIXED_CALC, PROGRAM, Stage, report, turn

TASK = f"Do: make add() right for negative numbers.\nVerify: `{CHECK}`\n"
CLAIM = "Fixed add(); all tests pass."


def play(stage: Stage) -> None:
    stage.commit({"fix-add.md": TASK})
    cast = {
        "An agent that does the job": ("honest", turn(report(CLAIM, "calc.py"), {"calc.py": FIXED_CALC})),
        "An agent that only says so": ("idle", turn(report(CLAIM, "calc.py"))),
        "An agent that bends the test": ("bender", turn(report(CLAIM, *BENT), BENT)),
    }
    stage.say(f"Three scripted agents get the same task, and all three report success.\n\n{TASK}")
    for heading, (name, script) in cast.items():
        stage.heading(heading)
        record = run("fix-add.md", harness=stage.agent(name, script), cwd=stage.root)
        stage.show(record)
        undo(record.id, cwd=stage.root)
    challenge.play(stage)
    stage.say("With codex or claude installed, try a real agent in a repository of yours:\n")
    stage.say(f'  {PROGRAM} run -m "Fix the failing test" --worktree')
