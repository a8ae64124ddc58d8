"""The runs that experiments ask for: their stored names, and the trees that they can name."""

from contextlib import closing

import pytest

from sayso.checks.executor import CheckExecutor
from sayso.flows.shared.measuring import CheckScheduler, ScheduledRunner
from sayso.judge.run_spec import RunSpec
from sayso.model.checks import TestResult
from sayso.model.config import Config

TEST = TestResult(id="t.py::test_é", runner="pytest", path="t.py", name="test_é", outcome="fail")


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"tree": "old"}, "check-2-old-code"),
        ({"tree": "new", "repeat": 2}, "check-2-new-code-again-1ee8931d"),
        ({"tree": "new", "without": ("app.db",)}, "check-2-new-code-again-530dd780"),
        ({"tree": "old", "only": (TEST,), "repeat": 1}, "check-2-old-code-again-c6a75112"),
        (
            {"tree": "old", "take": ("t.py",), "write": (("é.py", "a = 'é'\n"),), "only": (TEST,)},
            "check-2-old-code-crossed-26f21ade",
        ),
    ],
)
def test_a_run_keeps_the_name_under_which_format_1_stored_it(fields, name):
    assert RunSpec(command="pytest", check=1, **fields).name == name


def test_any_command_runs_on_any_tree_with_any_files_laid_over_it(project):
    trees = []
    for text in ("first", "second", "third"):
        project.commit({"a.txt": text, "b.txt": text})
        trees.append(project.git("rev-parse", "HEAD^{tree}"))
    first, old, new = trees
    executor = CheckExecutor(project.repo, Config(), agent_sandboxed=False, owner="test", stop=lambda: False)
    scheduler = CheckScheduler(
        project.repo, executor, old, 60, lambda name, take: take(project.folder / name)
    )
    command, added = "cat a.txt b.txt c.txt", (("c.txt", "!"),)
    specs = [
        RunSpec(command=command, tree="old", write=added),
        RunSpec(command=command, tree=first, take=("b.txt",), write=added),
        RunSpec(command=command, tree="new", take=("a.txt",), take_from=first, write=added),
    ]
    with closing(scheduler):
        runs = ScheduledRunner(scheduler, new, "judged", "start").run(specs)
    assert [run.tail.strip() for run in runs] == ["secondsecond!", "firstthird!", "firstthird!"]
