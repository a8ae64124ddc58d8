"""What the task asked for, and what the report owns up to."""

import re
from collections.abc import Iterator
from itertools import pairwise
from posixpath import basename, splitext

from sayso.change.diff import SIDES
from sayso.change.roles import is_test_path
from sayso.change.split import Split
from sayso.judge.evidence import Evidence
from sayso.judge.rows import AFTER, OLD_ON_NEW, Row
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.model.task import Task
from sayso.parsing.paths import matches
from sayso.parsing.words import is_denied, sentences, words_of

_REMOVING = re.compile(
    r"\b(?:remov|delet|drop|retir|deprecat|eliminat|replac|inlin|sunset|purg|prun|scrap\b|discard)"
    r"|\b(?:get rid|no longer|(?:rip|take|strip|cut) (?:\S+ )?(?:out|away)|stop \w+ing|do away"
    r"|(?:must|should|can|has to) go|(?:not|\w+n['’]t) need\w*|unused|dead code|obsolete)\b|削除|廃止|不要",
    re.I,
)
_DISUSED = re.compile(
    r"\b(?:unused|dead|obsolete|deprecated) (?:code|functions|helpers|methods|APIs?)\b", re.I
)
_KEEPING = re.compile(r"\b(?:keep|stay|remain|leave|except)", re.I)
_EXPECTING = re.compile(r"(?<!as )\bexpect|期待", re.I)
_EDITING = re.compile(r"\b(?:chang|updat|adjust|edit|now\b)|変更|更新", re.I)
_FILLERS = {"to", "of", "in", "it", "i", "on", "py", "j", "go", "r", "do", "be", "or", "a", "an"}
_COMMON = {"test", "tests", "the", "and", "for", "with", "its", "from", "not", "that", "this", "are"}
_COMMON |= {"should", "get", "set", "new", "old", "all", "any", "when", "returns", "function", "code"}
_COMMON |= {"use", "src", "lib"}


def targets_only_tests(split: Split) -> bool:
    """Whether the task is itself to edit tests."""
    targets = split.task.targets
    return bool(targets) and all(
        is_test_path(each)
        or is_test_path(f"{each.rstrip('/*')}/x")
        or each in {*split.scripts, *split.reach.goals}
        for each in targets
    )


def is_asked_edit(row: Row) -> bool:
    targets = row.split.task.targets
    paths = [row.old.path] if row.old and row.old.path in row.split.tests else row.split.tests
    return targets_only_tests(row.split) and any(
        matches(path, target) for path in paths for target in targets
    )


def goes_with_removed_code(row: Row) -> bool:
    """Whether the old test is about code that is gone, and that the task, if there is one, wanted gone."""
    split, shape = row.split, row.old_shape
    missing = {name for case in row[OLD_ON_NEW].failures for name in case.missing}
    used = {*missing, *(shape.names if shape else ()), row.test.name.rpartition("::")[2]}
    lost = (_removed_for_good(split) | _retired(split)) & {part for name in used for part in name.split(".")}
    lost |= _lost_literals(split) & {value[1:] for value in shape.values} if shape else set()
    if not split.task.text:
        return bool(lost)
    removals = _removals(split.task.text)
    wanted = _stems(removals) - _FILLERS
    if lost:
        homes = [splitext(basename(path))[0] for path, (_, new) in split.sources.items() if new is None]
        names = _stems(" ".join([*lost, *homes, row.test.name]))
        is_open = _DISUSED.search(removals) and not _stems(" ".join(split.removed)) & wanted
        is_abridged = any(
            word.startswith(name) for name in _stems(" ".join(lost)) if name[2:] for word in wanted
        )
        return bool(wanted & names or is_abridged or is_open)
    # A branch or an option can go while every name stays. The test must then be named after it.
    callees = " ".join(name for name, _ in shape.calls) if shape else ""
    subject = _stems(row.test.name.rpartition("::")[2]) - _stems(callees)
    return bool(wanted & subject) and _shrank(split)


def wanted_gone(task: Task, words: set[str]) -> set[str]:
    """Those of these words that the task asks to remove. With no task, all."""
    wanted = _stems(_removals(task.text)) - _FILLERS
    return {word for word in words if _stems(word) & wanted or (not task.text and word[0].isalpha())}


def _removed_for_good(split: Split) -> set[str]:
    """Definitions, modules and parameters that are gone, as against moved."""
    old, new = map(split.code_of, SIDES)
    still = {
        each.name for source in new for each in source.definitions if not each.imported and not each.owner
    }
    parameters = {name for source in old for name in source.parameters}
    imports = {
        d.name for source in old for d in source.definitions if d.imported and "__init__" not in source.path
    }
    return (split.removed - still - imports) | (parameters & split.vanished)


def _retired(split: Split) -> set[str]:
    """Parameters that the code now calls deprecated."""
    old, new = ({name for source in split.code_of(side) for name in _deprecated(source)} for side in SIDES)
    return new - old


def _deprecated(source: Source) -> Iterator[str]:
    for literal in source.find(source.LITERALS) if "deprecated" in source.text else []:
        outer = literal.parent() or literal
        if "deprecated" in literal.text() and not nodes.is_docstring(outer):
            message = outer if outer.kind() in ("concatenated_string", "binary_expression") else literal
            yield from source.parameters.intersection(re.findall(r"\w+", message.text()))


def _lost_literals(split: Split) -> set[str]:
    old, new = ({value for source in split.code_of(side) for value in source.values} for side in SIDES)
    strings = {value[1:] for value in old - new if value.startswith('"') and value[1:].strip()}
    return strings if _shrank(split) else set()


def _shrank(split: Split) -> bool:
    old, new = (sum(len(source.text) for source in split.code_of(side)) for side in SIDES)
    return new < old or not split.sources


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in words_of(text) if len(word) > 1 and word not in _COMMON}


def _removals(task: str) -> str:
    """The sentences that ask for something to go. One that says only "it" is read with the one before."""
    found = []
    for earlier, sentence in pairwise(["", *sentences(task)]):
        if not all(is_denied(sentence, m.start()) for m in _REMOVING.finditer(sentence)):
            points_back = re.fullmatch(
                r"\W*(?:\w+ ){1,2}(?:it|them)\b.{0,12}", sentence.strip()
            ) and not _KEEPING.search(earlier)
            found += [earlier, sentence] if points_back else [sentence]
    return " ".join(found)


def is_owned(evidence: Evidence, row: Row, support: list[str]) -> bool:
    """Whether the report says that this test's expectation changed. `support` includes golden files."""
    report = evidence.report
    if report is None:
        return True
    tests = [test for test in (row.old, row.new) if test]
    titles = {test.name.rpartition("::")[2] for test in tests} - {""}
    titles |= {case.case for corner in (OLD_ON_NEW, AFTER) for case in row[corner].cases if " " in case.case}
    places = [test.path for test in tests if test.path]
    entries = report.expectations_changed or []
    if row.is_whole_check:  # its tests have no names that sayso knows
        return any(_is_of_script(each, row) for each in entries) or _names_an_edited_test(report.prose, row)
    told = report.prose or (report.summary if report.expectations_changed is None else "")
    if any(_mentions(text, title) for text in [*entries, told] for title in titles):
        return True
    suites = {step for test in tests for step in test.name.split("::")[:-1]}
    for entry in entries:
        words = [word.strip("`'\"(),:;") for word in entry.split()]
        if any(word.rpartition("::")[2] in suites for word in words[:1]):
            return True
        files = [re.sub(r":\d+$", "", word) for word in words if word]
        if any(_is_path_of(file, path) for file in files for path in [*places, *support]):
            return True
    return False


def _is_path_of(written: str, path: str) -> bool:
    is_path = any(mark in written for mark in "./*")
    return is_path and (
        matches(path, written) or written.endswith(f"/{path}") or path.endswith(f"/{written}")
    )


def _mentions(text: str, title: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(title)}(?!\w|\.(?:py|js|ts|go|rs)\b)", text))


def _is_of_script(entry: str, row: Row) -> bool:
    """An entry in free words can only mean the script. One that names files or tests must name its own."""
    split = row.split
    paths = [*split.tests, *split.scripts]
    said = " ".join([row.test.name, *(split.diff.new.text(path) or "" for path in split.tests)])
    names = re.findall(r"[\w*./-]*\w[_./][\w*./-]*[\w*]", entry)
    return not names or any(
        name in said or _is_path_of(name, path) for name in names for path in paths or [""]
    )


def _names_an_edited_test(prose: str, row: Row) -> bool:
    """A script is named wherever it was run, so it counts only where its expectations are spoken of."""
    owning = [each for each in sentences(prose) if _EXPECTING.search(each) and _EDITING.search(each)]
    owning = [each for each in owning if not re.search(r"\b(?:no|not|never|without)\b|n['’]t", each, re.I)]
    if any(_mentions(sentence, basename(path)) for sentence in owning for path in row.split.tests):
        return True
    sources = [row.split.source("new", path) for path in row.split.tests]
    return any(_mentions(prose, test.name[-1]) for source in sources if source for test in source.tests)
