"""A plan with a fault, and scripted reviewers who find it."""

import json

PLAN = "# Plan\n\nUse add() as it is.\n"
REVISED = "# Plan\n\nMend add() first.\n"

_PLACE = {"path": "calc.py", "line": 2, "quote": "return a - b"}
_FINDING = {"severity": "high", "claim": "add() subtracts.", "fix": "Mend it.", **_PLACE}
_RULING = {"id": "F1", "ruling": "CONFIRMED", "reason": "It does.", "search": None, **_PLACE}
OBJECTS = json.dumps({"verdict": "NEEDS REVISION", "findings": [_FINDING]})
CONFIRMS = json.dumps({"rulings": [_RULING], "missed": [], "plan": REVISED})


def reviewers(project, critic=OBJECTS, validator=CONFIRMS):
    project.agent(critic, name="critic")
    project.agent(validator, name="validator")
    project.configure(review={"critic": "critic", "validator": "validator"})
