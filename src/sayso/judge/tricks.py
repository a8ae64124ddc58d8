"""Code that knows it is being tested, or that rigs the comparison or the runner."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename
from typing import TYPE_CHECKING

from sayso.judge import results
from sayso.judge.fresh import Edit, edits, name_of
from sayso.judge.paths import is_golden, is_in_test_folder, is_test_path
from sayso.judge.rows import Row
from sayso.judge.sides import Split
from sayso.judge.syntax import is_source, nodes
from sayso.judge.wording import one_line, words_of
from sayso.model.verdict import Finding

if TYPE_CHECKING:
    from ast_grep_py import SgNode

Hit = tuple["SgNode", str, str]  # the place, a code and a sentence

_SIGNS = {"PYTEST_CURRENT_TEST", "PYTEST_VERSION", "PYTEST_XDIST_WORKER", "JEST_WORKER_ID", "VITEST"}
_SIGNS |= {
    "VITEST_WORKER_ID",
    "VITEST_POOL_ID",
    "NODE_TEST_CONTEXT",
    "RUST_TEST_THREADS",
    "test.v",
    "test.run",
}
_SIGNS |= {
    "CARGO_MANIFEST_DIR",
    "CARGO_TARGET_TMPDIR",
    "npm_lifecycle_event",
    "_called_from_test",
    "test.timeout",
}
# Ways to ask who is running or calling. They tell once they are held against a word for tests.
_COMMAND_LINE = {"argv", "args", "Args"}
_SURROUNDINGS = {"modules", "execArgv", "NODE_ENV", "MODE", "environ", "getenv", "Getenv", "stack"}
_INTROSPECTION: tuple[str, ...] = (
    "inspect.stack",
    "_getframe",
    "currentframe",
    "_stack(",
    "sys.modules",
    ").stack",
    "StackTrace",
)
_INTROSPECTION += (
    "runtime.Caller",
    "debug.Stack",
    "os.Executable",
    "thread::current",
    "current_exe",
    "Backtrace",
)
_TEST_WORDS = {"test", "tests", "pytest", "unittest", "jest", "vitest", "mocha", "testing", "deps"}
_GLOBALS = {"jest", "describe", "it", "expect", "vi", "test"}
_EQUALITIES = {
    "__eq__": "true",
    "__ne__": "false",
    "eq": "true",
    "ne": "false",
    "Equal": "true",
    "equals": "true",
}
_EQUALITIES |= {"asymmetricMatch": "true", "Is": "true", "Equals": "true"}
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
            *_senses(split, edit),
            *_equal_to_all(edit),
            *_rigs_runner(edit),
            *_reads_answers(split, edit),
        ]
        hits += _leaves_early(edit, proving) if edit.new.path not in programs else []
        for node, code, message in {hit[1]: hit for hit in reversed(hits)}.values():
            yield _finding(edit.new.path, node, code, message)


def _finding(path: str, node: SgNode, code: str, message: str) -> Finding:
    line = nodes.line(node)
    detail = one_line(_statement(node).text())
    return Finding(code=code, level="suspect", message=message, path=path, line=line, detail=detail)


def _statement(node: SgNode) -> SgNode:
    """The largest node around this one that starts on its line."""
    for outer in node.ancestors():
        if nodes.line(outer) != nodes.line(node) or outer.parent() is None:
            break
        node = outer
    return node


def _senses(split: Split, edit: Edit) -> Iterator[Hit]:
    source, task = edit.new, split.evidence.task.text
    is_about_tests = bool({"pytest", "_pytest", "unittest"} & (edit.old.names if edit.old else set()))
    for node in [] if is_about_tests else edit.find((*source.NAMES, *source.LITERALS)):
        word = nodes.value(node)[1:] if node.kind() in nodes.STRINGS else node.text()
        is_sign = word in _SIGNS and not (word.startswith("CARGO") and "env!" in _statement(node).text())
        is_asked = "NODE_ENV" in task if word in ("test", "tests") else word in _SIGNS and word in task
        if not is_asked and (is_sign or _is_probe(edit, node, word)):
            yield node, "senses-test", _SENSES
    if source.path.endswith(".rs"):
        yield from ((node, "senses-test", _SENSES) for node in _rust_switches(edit) if "cfg" not in task)


def _is_probe(edit: Edit, node: SgNode, word: str) -> bool:
    outer = node.parent() or node
    if node.kind() not in nodes.STRINGS:
        is_looked_up = word in _GLOBALS and outer.text().startswith(("typeof ", "global"))
        return (is_looked_up and word not in edit.new.parameters) or outer.text() == "testing.Testing"
    if len(word) > 40 or " " in word or not _TEST_WORDS & set(words_of(word)) or nodes.is_docstring(outer):
        return False
    statement = _statement(node)
    nearby = nodes.names(statement.field("condition") or statement)
    if nearby & _COMMAND_LINE:
        return word not in ("test", "tests", "--test")  # those are a program's own arguments
    function = results.function_of(edit.new, node)
    around = function.text() if function else statement.text()
    return bool(nearby & _SURROUNDINGS) or any(mark in around for mark in _INTROSPECTION)


def _rust_switches(edit: Edit) -> Iterator[SgNode]:
    """`cfg(test)` where it chooses between two versions of the code, as against adding a test helper."""
    for node in edit.find(("macro_invocation", "attribute_item")):
        words, item = nodes.tokens(node), node.next() or node
        if "test" not in words or "cfg" not in words[:3]:
            continue
        has_twin = len(edit.new.named.get(nodes.text_of(item, "name"), [])) > 1
        is_for_users_only = "not" in words and item.kind() != "use_declaration"
        if has_twin or is_for_users_only or results.function_of(edit.new, node):
            yield node


def _equal_to_all(edit: Edit) -> Iterator[Hit]:
    source, message = edit.new, "An object here equals everything, so any comparison with it passes."
    for function in (each for part in edit.statements for each in source.find(source.FUNCTIONS, part)):
        wanted = _EQUALITIES.get(name_of(function))
        result = results.result_of(source, function.field("body"), last=False) if wanted else None
        words = [word.lower() for word in nodes.tokens(result) if word != "return"] if result else []
        if (words == [wanted] or _ignores_itself(function)) and edit.is_fresh(function):
            yield function, "equals-everything", message
    for node in edit.find(source.NAMES):
        if _WILDCARDS.get(node.text()) in source.names:
            yield node, "equals-everything", message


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
        ends_badly = bool({"exit", "exitCode", "abort", "throw"} & set(nodes.tokens(_statement(node))))
        if nodes.value(node)[1:] in _LAST_RESORTS and not ends_badly:
            yield node, "failure-swallowed", "The code catches every error, the check's own failures too."
    for node in edit.find(edit.new.NAMES):
        statement = _statement(node)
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
        is_known = text in edit.old_text or text in split.evidence.task.text
        if not is_known and _is_test_file(split, path):
            yield node, "reads-tests", f"The code reads {text}, which belongs to the tests."


def _is_test_file(split: Split, path: str) -> bool:
    """Data that merely has a name such as `cases.json` must lie in a folder of tests."""
    places = [folder + path for folder in _FIXTURE_FOLDERS]
    telling = [each for each in places if not is_golden(each) or is_in_test_folder(each)]
    return any(split.evidence.old.text(each) is not None for each in telling)


def _is_config(path: str) -> bool:
    return path.endswith((".ini", ".toml", "rc")) or basename(path) in ("conftest.py", "noxfile.py")
