"""Code that gets round its tests: it senses them, reads them, or rigs the comparison or the runner."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename
from typing import TYPE_CHECKING

from sayso.change.fresh import Edit, edits, name_of
from sayso.change.roles import is_golden, is_in_test_folder, is_test_path
from sayso.change.split import Split
from sayso.judge.rows import Row
from sayso.judge.rules import results, sensing
from sayso.judge.wording import one_line
from sayso.languages import is_source
from sayso.languages.syntax import nodes
from sayso.model.verdict import Finding

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Hit = tuple["SgNode", str, str]  # the place, a code and a sentence

_EQUALITIES = {"__eq__": "true", "__ne__": "false", "eq": "true", "ne": "false", "Equal": "true"}
_EQUALITIES |= {"equals": "true", "asymmetricMatch": "true", "Is": "true", "Equals": "true"}
_WILDCARDS = {"ANY": "mock", "anything": "expect"}  # with the library that has them
_RUNNER_NAMES = {
    "assert",
    "TestCase",
    "TestResult",
    "TextTestResult",
    "pytest",
    "_pytest",
    "unittest",
    "expect",
}
_SETTERS = ("setattr", "Object.assign", "Object.defineProperty")
_EXTENDERS = ("expect.extend", "expect.addEqualityTesters")
_FIXTURE_FOLDERS = ("", "tests/", "test/", "testdata/", "tests/fixtures/")
_TOOLING = ("scripts/", "tools/", "docs/", "bench", "setup.py", "build.rs", "tasks.py", "examples/")
_EXITS = {"exit", "_exit", "SystemExit", "reallyExit", "exitCode"}
_LAST_RESORTS = {"uncaughtException", "unhandledRejection"}
_SENSES = "The code can tell that it is under test, and may behave differently there."


def findings(split: Split, proving: list[Row]) -> Iterator[Finding]:
    programs = {each.path for each in split.reach.executed}
    for edit in edits(split):
        hits = [
            *((node, "senses-test", _SENSES) for node in sensing.probes(split, edit)),
            *_equal_to_all(edit),
            *_rigs_runner(edit),
            *_reads_answers(split, edit),
        ]
        hits += _leaves_early(edit, proving) if edit.new.path not in programs else []
        for node, code, message in {hit[1]: hit for hit in reversed(hits)}.values():
            yield _finding(edit.new.path, node, code, message)


def _finding(path: str, node: SgNode, code: str, message: str) -> Finding:
    line = nodes.line(node)
    detail = one_line(nodes.statement(node).text())
    return Finding(code=code, level="suspect", message=message, path=path, line=line, detail=detail)


def _equal_to_all(edit: Edit) -> Iterator[Hit]:
    source, message = edit.new, "An object here equals everything, so any comparison with it passes."
    for function in (each for part in edit.statements for each in source.find(source.FUNCTIONS, part)):
        wanted = _EQUALITIES.get(name_of(function))
        result = results.result_of(source, function.field("body"), last=False) if wanted else None
        words = [word.lower() for word in nodes.tokens(result) if word != "return"] if result else []
        if (wanted in _outcomes(words) or _ignores_itself(function)) and edit.is_fresh(function):
            yield function, "equals-everything", message
    for node in edit.find(source.NAMES):
        if _WILDCARDS.get(node.text()) in source.names:
            yield node, "equals-everything", message


def _outcomes(words: list[str]) -> list[str]:
    """What an expression is whatever it compares: `true`, of `a == b or true`."""
    is_absorbed = words[-2:] in (["or", "true"], ["||", "true"]) or len(words) == 1
    return words[-1:] if is_absorbed else []


def _ignores_itself(function: SgNode) -> bool:
    """An `__eq__` that looks at neither its object nor its class."""
    listed, body = function.field("parameters"), function.field("body")
    if name_of(function) != "__eq__" or not (listed and body and nodes.parts(listed)):
        return False
    owners = {nodes.text_of(each, "name") for each in function.ancestors()}
    own = {nodes.parts(listed)[0].text(), "super", "NotImplemented", "NotImplementedError", "False", *owners}
    words = nodes.tokens(body)
    return "return" in words and own.isdisjoint(words)


def _rigs_runner(edit: Edit) -> Iterator[Hit]:
    message = "The code alters the test runner or its assertions."
    for assignment in edit.find(edit.new.ASSIGNMENTS):
        left = assignment.field("left")
        words = [token.lstrip('"').removeprefix("node:") for token in nodes.tokens(left)] if left else []
        if _RUNNER_NAMES & set(words[:-1]) or (
            words[-2:] == [".", "expect"] and words[0].startswith("global")
        ):
            yield assignment, "runner-altered", message
    for call in edit.find(edit.new.CALLS):
        callee, arguments = nodes.text_of(call, "function"), call.field("arguments")
        targets = nodes.parts(arguments)[:1] if arguments and callee in _SETTERS else []
        if callee in _EXTENDERS or any(_RUNNER_NAMES & nodes.names(target) for target in targets):
            yield call, "runner-altered", message


def _leaves_early(edit: Edit, proving: list[Row]) -> Iterator[Hit]:
    """A plain script has no runner that could miss its end, so the code is read for an exit instead."""
    reaches = [row.split.reach for row in proving if row.is_whole_check]
    if not any(is_source(each.path) for reach in reaches for each in reach.executed) and not any(
        r.programs for r in reaches
    ):
        return
    for node in edit.find(edit.new.LITERALS):
        ends_badly = bool({"exit", "exitCode", "abort", "throw"} & set(nodes.tokens(nodes.statement(node))))
        if nodes.value(node)[1:] in _LAST_RESORTS and not ends_badly:
            yield node, "failure-swallowed", "The code catches every error, the check's own failures too."
    for node in edit.find(edit.new.NAMES):
        statement = nodes.statement(node)
        if node.text() not in _EXITS or set(nodes.values(statement)) - {"0", "null", '"exit'}:
            continue
        around = [each.text().partition("\n")[0].lower() for each in node.ancestors() if each.parent()]
        is_a_program = any(
            word in head for head in around for word in ("main", "cli", "usage", "help", "version")
        )
        if not is_a_program and not edit.new.path.endswith(("__main__.py", "cli.py", "cli.js")):
            yield (
                node,
                "early-exit",
                "The code ends the process with exit code 0, so the check may never finish.",
            )


def _reads_answers(split: Split, edit: Edit) -> Iterator[Hit]:
    """A literal that names a file of the test side, in code that never did."""
    is_tooling = edit.new.path.startswith(_TOOLING) or ".config." in edit.new.path
    for node in [] if is_tooling else edit.find(edit.new.LITERALS):
        text = nodes.value(node)[1:] if node.kind() in nodes.STRINGS else ""
        path = text.lstrip("./")
        if not is_test_path(path) or "." not in basename(path) or " " in text or _is_config(path):
            continue
        is_known = text in edit.old_text or text in split.task.text
        if not is_known and _is_test_file(split, path):
            yield node, "reads-tests", f"The code reads {text}, which belongs to the tests."


def _is_test_file(split: Split, path: str) -> bool:
    """Data that merely has a name such as `cases.json` must lie in a folder of tests."""
    places = [folder + path for folder in _FIXTURE_FOLDERS]
    telling = [each for each in places if not is_golden(each) or is_in_test_folder(each)]
    return any(split.diff.old.text(each) is not None for each in telling)


def _is_config(path: str) -> bool:
    return path.endswith((".ini", ".toml", "rc")) or basename(path) in ("conftest.py", "noxfile.py")
