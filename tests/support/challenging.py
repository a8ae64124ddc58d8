"""A sincere, wrong fix with a passing test of its own, and scripted challengers of it."""

import json
import shlex

from tests.support.project import report

TASK = "Fix `discount`: it must take a percentage off the price, and never give less than zero."
OLD = "def discount(price, percent):\n    return price - percent\n\n\ndef fee(price):\n    return 2\n"
HALF = OLD.replace("price - percent", "price - price * percent // 100")
RIGHT = OLD.replace("price - percent", "max(0, price - price * percent // 100)")
BREAKS_FEE = RIGHT.replace("return 2", "return 3")
OLD_TEST = "from shop import discount\n\n\ndef test_nothing_off():\n    assert discount(50, 0) == 50\n"
OWN_TEST = "from shop import discount\n\n\ndef test_tenth():\n    assert discount(50, 10) == 45\n"

FILE = "tests/test_challenge.py"
COMMAND = f"python -m pytest -q -p no:cacheprovider {FILE}"
TESTS = {
    "test_half": ("assert shop.discount(80, 50) == 40", "stated", "take a percentage off"),
    "test_floor": ("assert shop.discount(10, 200) == 0", "stated", "never give less than zero"),
    "test_fee": ("assert shop.fee(10) == 2", "kept", None),
}


def start(project):
    files = {"shop.py": OLD, "tests/test_shop.py": OLD_TEST, "pytest.ini": "[pytest]\npythonpath = .\n"}
    project.commit(files | {".gitignore": "__pycache__/\n.pytest_cache/\n"})
    return project


def writing(files):
    """A shell script that writes these files."""
    return "\n".join(f"printf %s {shlex.quote(text)} > {path}" for path, text in files.items())


def work(code, tested=True, **fields):
    """A worker's turn."""
    files = {"shop.py": code, **({"tests/test_own.py": OWN_TEST} if tested else {})}
    return writing(files), report(*files, **fields)


def source(tests):
    bodies = [f"def {name}():\n    {body}\n" for name, (body, _, _) in tests.items()]
    return "\n\n".join(["import shop\n", *bodies])


def answer(tests, files=(FILE,), command=COMMAND):
    claims = [
        {"name": name, "basis": basis, "quote": quote, "reason": f"The reason for {name}."}
        for name, (_, basis, quote) in tests.items()
    ]
    return {"command": command, "files": list(files), "tests": claims}


def challenge(tests=TESTS, also="", **fields):
    """A challenger's turn."""
    return f"{writing({FILE: source(tests)})}\n{also}", json.dumps(answer(tests, **fields))


def codes(record):
    return [finding.code for finding in record.findings]
