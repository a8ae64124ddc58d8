"""Functions that the task asks to change, and that the change never reaches."""

import re
from collections.abc import Iterator

from sayso.change.diff import Side
from sayso.change.fresh import edits
from sayso.change.roles import is_prose, is_test_path, without_tests
from sayso.change.split import Split
from sayso.judge.wording import DIFF
from sayso.languages import is_source
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Definition
from sayso.model.findings import finding
from sayso.model.verdict import Finding
from sayso.parsing.words import is_denied

# Only what is spelt as code: `name`, name(), snake_case or camelCase.
_NAME = r"`?(?:\w+\.)*(?P<name>(?<=`)\w+(?=`)|\w+(?=\()|[a-z]\w*[_A-Z]\w*)(?![\w/]|\.\w)"
_ORDER = re.compile(rf"\b(?i:make|fix|change|update|correct|repair|mend|teach|extend)\s+(?:the\s+)?{_NAME}")
_MENTION = re.compile(rf"(?<![\w./]){_NAME}")
_ADDING = re.compile(r"\b(?:add|new|creat|implement|introduc|writ|provid|need|offer|expos)|追加|実装", re.I)
_MOST_SEARCHES = 20


def findings(split: Split, exercised: set[str]) -> Iterator[Finding]:
    """`exercised` are the names that the proving tests use."""
    if not all(is_source(path) or is_prose(path) for path in split.code):
        return  # data, or code in a language that is not read, can reach anything
    task = split.task.text
    ordered = {m["name"] for m in _ORDER.finditer(task) if not is_denied(task, m.start())} - exercised
    mentioned = {m["name"] for m in _MENTION.finditer(task)}
    if not ordered and (not mentioned or mentioned & exercised):
        return
    altered, added, used = _changed_names(split)
    if not altered and not _ADDING.search(task) and added.isdisjoint(re.findall(r"\w+", task)):
        ordered |= mentioned - exercised  # new code stands beside the function that the task complains of
    yield from _unreached(split, sorted(ordered - altered - added - used), altered | added)


def _unreached(split: Split, asked: list[str], changed: set[str]) -> Iterator[Finding]:
    functions: list[tuple[str, Definition]] = []
    for name in asked[:_MOST_SEARCHES]:
        functions += _functions(split, name)
    if not functions or (reached := _reaching(split, changed)) is None:
        return
    for path, function in functions:
        if reached.isdisjoint([function.name, function.owner]):
            message = f"The task is about {function.name}(), and neither it nor anything it uses changed."
            line = nodes.line(function.node)
            yield finding("subject-untouched", message, path=path, line=line, command=DIFF)


def _changed_names(split: Split) -> tuple[set[str], set[str], set[str]]:
    """The definitions that were altered or removed, those that are new, and all that either mentions."""
    old, new = _definitions(split, "old"), _definitions(split, "new")
    altered = {name for _, name, _ in old - new}
    used: set[str] = set()
    for edit in edits(split):
        defining = {each.node for each in edit.new.definitions}
        for statement in edit.statements:
            used |= nodes.names(statement)
            if statement not in defining and "exports" not in nodes.names(statement):
                altered |= nodes.names(statement)  # such as `TABLE["key"] = value`
    return altered, {name for _, name, _ in new - old} - altered, used


def _definitions(split: Split, side: Side) -> set[tuple[str, str, str]]:
    """The path, the name and the text of each."""
    found = set()
    for source in split.code_of(side):
        for each in source.definitions:
            found.add((source.path, each.name, each.node.text()))
    return found


def _definitions_beside(split: Split, name: str) -> Iterator[tuple[str, Definition]]:
    """Every definition in the files of code that hold this name."""
    for path in split.diff.new.grep(name):
        if not is_test_path(path) and (source := split.source("new", path)):
            for each in without_tests(source).definitions:
                yield path, each


def _functions(split: Split, name: str) -> Iterator[tuple[str, Definition]]:
    for path, each in _definitions_beside(split, name):
        if each.name != name or each.imported:
            continue
        source = split.source("new", path)
        if source and source.find(source.FUNCTIONS, each.node):
            yield path, each


def _reaching(split: Split, changed: set[str]) -> set[str] | None:
    """These names, and every definition that leads to one of them. None if they are too many to tell."""
    reached, waiting = set(changed), sorted(changed)
    while waiting:
        if len(reached) > _MOST_SEARCHES:
            return None
        name = waiting.pop()
        users = {each.name for _, each in _definitions_beside(split, name) if name in nodes.names(each.node)}
        waiting += sorted(users - reached)
        reached |= users
    return reached
