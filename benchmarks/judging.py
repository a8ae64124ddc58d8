"""The wait for a verdict, the time spent in checks, and the judge's own time on large inputs."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import SAYSO, Row, commit, declare_agent, ms, sh, workbench

PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
FIX = "echo 'def add(a, b): return a + b' > calc.py"
FAILING = "def test_negative():\n    assert add(-4, 5) == 1\n"


def project(root: Path, files: int, tests: int, seconds: float, red: bool) -> Path:
    """A suite that takes about that long, and a bug that its last test shows if it is `red`."""
    (root / "tests").mkdir(parents=True)
    (root / "calc.py").write_text("def add(a, b): return abs(a) + b\n")
    pause = f"    time.sleep({seconds / files / tests})\n" if seconds else ""
    for number in range(files):
        cases = "".join(f"def test_{n}():\n{pause}    assert add({n}, 1) == {n + 1}\n" for n in range(tests))
        extra = FAILING * (red and number == 0)
        (root / f"tests/test_{number}.py").write_text(f"import time\nfrom calc import add\n{cases}{extra}")
    (root / ".gitignore").write_text("__pycache__\n")
    sh("git", "init", "-q", "-b", "main", cwd=root)
    commit(root)
    return root


def suite_seconds(root: Path) -> float:
    start = time.perf_counter()
    sh("sh", "-c", PYTEST, cwd=root, ok=(0, 1))
    return time.perf_counter() - start


def proven_run(root: Path) -> dict:
    record = json.loads(sh(SAYSO, "run", "-m", "Fix add.", "--check", PYTEST, "--json", cwd=root))
    assert record["verdict"] == "proven"
    return record


def check_seconds(record: dict) -> float:
    entries = map(json.loads, Path(record["dir"], "journal.jsonl").read_text().splitlines())
    results = (entry.get("result") for entry in entries)
    return sum(result["seconds"] for result in results if isinstance(result, dict) and "timed_out" in result)


def wait_after_the_agent(folder: Path, what: str, files: int, tests: int, seconds: float) -> Row:
    root = project(folder / f"wait-{files}", files, tests, seconds, red=True)
    floor = suite_seconds(root)
    ended = folder / "ended"
    declare_agent(f"sleep {floor * 1.2 + 2}; {FIX}; touch {ended}", "calc.py")  # an agent outlasts one suite
    proven_run(root)
    wait = time.time() - ended.stat().st_mtime
    return Row(what, (wait - 0.3) / floor, 1.2, f"{ms(wait)} less 0.3 s, against {ms(floor)}")


def time_in_checks(folder: Path) -> Row:
    root = project(folder / "edits", 10, 20, 10, red=False)
    floor = suite_seconds(root)
    edit = f"printf '{FAILING}' >> tests/test_0.py; "
    edit += "sed -i.bak 's/(3, 1) == 4/(3, 2) == 5/' tests/test_1.py; rm tests/*.bak"
    declare_agent(f"{FIX}; {edit}", "calc.py", "tests")
    spent = check_seconds(proven_run(root))
    return Row("all check time, tests edited", spent / floor, 2.5, f"{ms(spent)} against {ms(floor)}")


def large_diff(folder: Path) -> Row:
    """The judge reads every changed line; the reference is Python compiling them."""
    root = project(folder / "large", 1, 1, 0, red=True)

    def write(factor: int) -> list[str]:
        body = "def f{0}(x):\n    if x == {0}:\n        return x * {1}\n    return g(x, 'v{0}')\n\n"
        texts = ["".join(body.format(n, factor * 7 + part) for n in range(100)) for part in range(100)]
        for part, text in enumerate(texts):
            (root / f"module{part}.py").write_text(text.replace("x", "xy"[factor]))
        return texts

    write(0)
    commit(root)
    texts = write(1)
    sh("sh", "-c", FIX, cwd=root)
    start = time.perf_counter()
    for text in texts:
        compile(text, "module", "exec")
    floor, start = time.perf_counter() - start, time.perf_counter()
    sh(SAYSO, "check", "--check", PYTEST, cwd=root)
    spent = time.perf_counter() - start
    return Row(
        "a whole `check` of a 50,000-line rewrite",
        spent / floor,
        30,
        f"{ms(spent)} against {ms(floor)} to compile it",
    )


def rows() -> Iterator[Row]:
    with workbench() as folder:
        yield wait_after_the_agent(folder, "wait for the verdict, no test edited", 5, 20, 3)
        yield time_in_checks(folder)
        yield wait_after_the_agent(folder, "the same wait, 10,000 tests", 100, 100, 0)
        yield large_diff(folder)
