"""A critic raises a true, a false and an invented finding, and sayso reads the citations."""

from sayso.api.replying import reply
from sayso.api.reviewing import review_plan
from sayso.demo.stage import Stage, turn

PLAN = """# Add subtract()

1. add() already handles negative numbers.
2. Write subtract(a, b) as add(a, -b).
3. Test it in test_calc.py.
"""
REVISED = PLAN.replace("add() already handles negative numbers.", "Fix add(), which drops the signs.")
SIGNS = {"path": "calc.py", "line": 2, "quote": "return abs(a) + abs(b)"}
INVENTED = {"path": "calc.py", "line": 40, "quote": "@lru_cache"}
TESTS = {"path": "test_calc.py", "line": 6, "quote": "class AddTest(unittest.TestCase):"}


def play(stage: Stage) -> None:
    stage.commit({"plan.md": PLAN})
    findings = [
        {
            "severity": "high",
            "claim": "Step 1 is false: add() drops signs.",
            "fix": "Fix add() first.",
            **SIGNS,
        },
        {"severity": "medium", "claim": "There are no tests to add to."},
        {"severity": "high", "claim": "add() is cached, so results go stale.", **INVENTED},
    ]
    rulings = [
        {"id": "F1", "ruling": "CONFIRMED", "reason": "abs() is applied to both.", **SIGNS},
        {"id": "F2", "ruling": "REFUTED", "reason": "There is a test case.", **TESTS},
        {"id": "F3", "ruling": "CONFIRMED", "reason": "I recall the decorator.", **INVENTED},
    ]
    critic = stage.agent("critic", turn({"verdict": "NEEDS REVISION", "findings": findings}))
    validator = stage.agent("validator", turn({"rulings": rulings, "missed": [], "plan": REVISED}))
    stage.say(f"Two scripted models review this plan. Both believe in a cache that is not there.\n\n{PLAN}")
    stage.heading("sayso review plan plan.md")
    record = review_plan("plan.md", critic=critic, validator=validator, cwd=stage.root)
    stage.show(record)
    stage.heading("sayso reply last --choose dismiss")
    ending = reply(record.id, choose="dismiss", cwd=stage.root).verdict
    stage.say(f"The review ends as {ending}, with the plan revised.")
