"""The judge on trees held in memory. A small runner executes their Python tests in this process."""

import builtins
import inspect
import types
from difflib import SequenceMatcher
from textwrap import dedent

import pytest

from sayso.change.diff import Diff
from sayso.judge.evidence import Check, Circumstances, Evidence, Judgement
from sayso.judge.verdict import judge
from sayso.model.agent import Report
from sayso.model.checks import CheckRun, TestResult
from sayso.model.snapshot import Change, Hunk
from sayso.model.task import Task


class Files(dict):
    def text(self, path):
        return self.get(path)

    def grep(self, text):
        return [path for path, content in self.items() if text in content]


def files(contents):
    return Files({path: dedent(text).lstrip("\n") for path, text in contents.items() if text is not None})


def hunks(before, after, path):
    steps = SequenceMatcher(None, *(tree.get(path, "").split("\n") for tree in (before, after))).get_opcodes()
    return [Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for kind, a, b, c, d in steps if kind != "equal"]


def evidence(old, edits, *, checks=("pytest",), source="declared", task=None, owns=(), **more):
    """`edits` maps a path to its new text, or to None. The report is truthful unless one is given."""
    before, after = files(old), files(old | edits)
    changes = [
        Change(path, "added" if path not in before else "deleted" if path not in after else "modified")
        for path in sorted(edits)
        if before.get(path) != after.get(path)
    ]
    listed = [change.path for change in changes]
    more.setdefault("report", Report(files_changed=listed, risks=["Some."], expectations_changed=list(owns)))
    more.setdefault("circumstances", Circumstances(watched=True))
    return Evidence(
        task=Task(text=task) if isinstance(task, str) else task or Task(text="Do the work."),
        checks=[each if isinstance(each, Check) else Check(each, source) for each in checks],
        diff=Diff(before, after, changes, lambda paths: {path: hunks(before, after, path) for path in paths}),
        **more,
    )


def tree_of(given, need):
    tree, other = (given.old, given.new) if need.code == "old" else (given.new, given.old)
    mixed = {**tree, **{path: other.get(path) for path in need.take}, **dict(need.write)}
    return {path: text for path, text in mixed.items() if text is not None}


def decide(given, run=None, asked=None):
    """`run(tree, need)` gives a CheckRun or an exit code. `asked` collects each need."""
    for _ in range(60):
        outcome = judge(given)
        if isinstance(outcome, Judgement):
            return outcome
        for need in outcome:
            result = (run or run_python)(tree_of(given, need), need)
            result = CheckRun(command="", exit_code=int(result)) if isinstance(result, int) else result
            result.command = given.checks[need.check].command
            given.runs[need.name] = result
            (asked if asked is not None else []).append(need)
    raise AssertionError("the judge never decided")


def judged(old, edits, run=None, asked=None, **options):
    return decide(evidence(old, edits, **options), run, asked)


def outcome(judgement):
    """The verdict, and the codes of the findings."""
    return judgement.verdict, *sorted({finding.code for finding in judgement.findings})


def result(path, name, outcome, case="", runner="pytest", **more):
    group = f"{path}::{name}"
    whole = f"{group}[{case}]" if case else group
    return TestResult(id=whole, runner=runner, path=path, name=name, outcome=outcome, case=case, **more)


def ran(*tests, **more):
    failed = any(test.outcome in ("fail", "unloaded") for test in tests)
    more = {"exit_code": int(failed), "runners": sorted({test.runner for test in tests})} | more
    return CheckRun(command="", tests=list(tests), **more)


def run_python(tree, need):
    load, tests = _loader(tree), []
    if "conftest.py" in tree:
        load("conftest")
    for path in sorted(each for each in tree if each.startswith("test_") and each.endswith(".py")):
        wanted = None if need.only is None else {test.name for test in need.only if test.path == path}
        if wanted == set():
            continue
        try:
            module = load(path.removesuffix(".py"))
        except Exception as error:
            tests.append(result(path, "", "unloaded", **_failure(error)))
            continue
        for name, function in list(vars(module).items()):
            if name.startswith("test_") and (wanted is None or wanted & {name, ""}):
                tests += _cases(path, name, function, tree)
    return ran(*tests, runners=["pytest"], **({} if tests else {"exit_code": 5}))


def _loader(tree):
    modules = {}

    def load(name):
        if name not in modules:
            modules[name] = module = types.ModuleType(name)
            module.__builtins__ = {**vars(builtins), "__import__": importer}
            exec_module(module)
        return modules[name]

    def exec_module(module):  # named as in importlib, which is how a placeholder knows that a module loads
        path = f"{module.__name__}.py"
        exec(compile(tree[path], path, "exec"), vars(module))

    def importer(name, *rest):
        return load(name) if f"{name}.py" in tree else builtins.__import__(name, *rest)

    return load


def _cases(path, name, function, tree):
    marks = {mark.name: mark for mark in getattr(function, "pytestmark", [])}
    for row in marks["parametrize"].args[1] if "parametrize" in marks else [()]:
        with pytest.MonkeyPatch.context() as patcher:
            fixtures = {"monkeypatch": patcher, "tree": tree}
            given = [fixtures[each] for each in inspect.signature(function).parameters if each in fixtures]
            state, more = "pass", {}
            try:
                if "skip" in marks:
                    pytest.skip()
                function(*row, *given)
            except pytest.skip.Exception:
                state, more = "skip", {}
            except (Exception, pytest.fail.Exception) as error:
                state, more = "fail", _failure(error)
        yield result(path, name, state, "-".join(map(str, row)), **more)


def _failure(error):
    message = f"{type(error).__name__}: {error}"
    is_missing = isinstance(error, ImportError | AttributeError | NameError) and "'" in message
    return {"message": message, "missing": (error.name or message.split("'")[1],) if is_missing else ()}
