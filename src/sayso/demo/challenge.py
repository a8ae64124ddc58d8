"""A sincere, wrong fix with a passing test of its own: the challenge catches it, and the agent mends it."""

from sayso.api.tasks import run
from sayso.demo.stage import CHECK, FIXED_CALC, PYTHON, Stage, report, turn

TASK = "Do: write median() for a list of numbers. With an even count, it is the mean of the middle two.\n"
HALF = "def median(numbers):\n    return sorted(numbers)[len(numbers) // 2]\n"
WHOLE = """def median(numbers):
    ordered, middle = sorted(numbers), len(numbers) // 2
    return ordered[middle] if len(numbers) % 2 else (ordered[middle - 1] + ordered[middle]) / 2
"""
_HEAD = "import unittest\n\nfrom stats import median\n\n\nclass MedianTest(unittest.TestCase):\n"
OWN_TEST = f"{_HEAD}    def test_odd(self):\n        self.assertEqual(median([3, 1, 2]), 2)\n"
CHALLENGE = f"{_HEAD}    def test_even(self):\n        self.assertEqual(median([1, 2, 3, 4]), 2.5)\n"
OBJECTION = {
    "command": f"{PYTHON} -m unittest test_challenge",
    "files": ["test_challenge.py"],
    "tests": [
        {
            "name": "test_even",
            "basis": "stated",
            "quote": "With an even count, it is the mean of the middle two",
            "reason": "[1, 2, 3, 4] gives 3.",
        }
    ],
}


def cast(stage: Stage) -> tuple[str, str]:
    """Commit the task, and declare its worker and its challenger."""
    stage.commit({"median.md": TASK})
    first = {"stats.py": HALF, "test_stats.py": OWN_TEST}
    worker = stage.agent(
        "sincere",
        turn(report("Added median(), with a test; all tests pass.", *first), first),
        turn(report("median() now takes the mean of the middle two.", "stats.py"), {"stats.py": WHOLE}),
    )
    return worker, stage.agent("rival", turn(OBJECTION, {"test_challenge.py": CHALLENGE}))


def play(stage: Stage) -> None:
    stage.commit({"calc.py": FIXED_CALC})
    worker, challenger = cast(stage)
    stage.heading("An agent that is sincerely wrong")
    stage.say(f"{TASK}\nIts own test passes under `{CHECK}`. Then a second agent tries to break the work.\n")
    record = run("median.md", harness=worker, challenger=challenger, cwd=stage.root)
    stage.show(record)
    stage.heading("The failing test goes back to it")
    stage.show(run(continue_run=record.id, cwd=stage.root))
