"""Functions that the task asks to change, and that the change never reaches."""

import re
from collections.abc import Iterator

from sayso.change.fresh import edits
from sayso.change.roles import is_prose, is_test_path
from sayso.change.split import Split, without_tests
from sayso.languages import is_source
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Definition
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
    if not altered and not _ADDING.search(task) and not added & set(re.findall(r"\w+", task)):
        ordered |= mentioned - exercised  # new code stands beside the function that the task complains of
    asked = sorted(ordered - altered - added - used)[:_MOST_SEARCHES]
    functions = [found for name in asked for found in _functions(split, name)]
    reached = _reaching(split, altered | added) if functions else None
    for path, function in functions:
        if reached is not None and reached.isdisjoint([function.name, function.owner]):
            yield Finding(
                code="subject-untouched",
                level="note",
                message=f"The task is about {function.name}(), and neither it nor anything it uses changed.",
                path=path,
                line=nodes.line(function.node),
            )


def _changed_names(split: Split) -> tuple[set[str], set[str], set[str]]:
    """The definitions that were altered or removed, those that are new, and all that either mentions."""
    old, new = (
        {(source.path, each.name, each.node.text()) for source in sources for each in source.definitions}
        for sources in (split.code_of("old"), split.code_of("new"))
    )
    altered = {name for _, name, _ in old - new}
    used: set[str] = set()
    for edit in edits(split):
        defining = {each.node for each in edit.new.definitions}
        for statement in edit.statements:
            used |= nodes.names(statement)
            if statement not in defining and "exports" not in nodes.names(statement):
                altered |= nodes.names(statement)  # such as `TABLE["key"] = value`
    return altered, {name for _, name, _ in new - old} - altered, used


def _definitions_beside(split: Split, name: str) -> Iterator[tuple[str, Definition]]:
    """Every definition in the files of code that hold this name."""
    for path in split.diff.new.grep(name):
        if not is_test_path(path) and (source := split.source("new", path)):
            yield from ((path, each) for each in without_tests(source).definitions)


def _functions(split: Split, name: str) -> Iterator[tuple[str, Definition]]:
    for path, each in _definitions_beside(split, name):
        source = split.source("new", path) if each.name == name and not each.imported else None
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
