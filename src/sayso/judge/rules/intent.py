"""What the task asked for, and what the report owns up to."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from posixpath import basename, splitext

from sayso.change.split import Split
from sayso.judge.comparing import called
from sayso.judge.kinds import names_tests
from sayso.judge.rows import AFTER, OLD_ON_NEW, Row, title
from sayso.languages import gathered
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.model.agent import Report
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
_CORRECTING = re.compile(
    r"\b(?:correct|mend|fix|repair|updat|rewrit|replac|skip|remov|delet|port|migrat|wrong|outdated)|修正",
    re.I,
)
_NEGATING = re.compile(r"\b(?:no|not|never|without)\b|n['’]t", re.I)
_POINTING_BACK = re.compile(r"\W*(?:\w+ ){1,2}(?:it|them)\b.{0,12}")
_FILLERS = {"to", "of", "in", "it", "i", "on", "do", "be", "or", "a", "an"}
_FILLERS |= {extension[1:].removesuffix("s") for extension in gathered("extensions")}
_EXTENSION = "|".join(map(re.escape, gathered("extensions")))
_COMMON = {"test", "tests", "the", "and", "for", "with", "its", "from", "not", "that", "this", "are"}
_COMMON |= {"should", "get", "set", "new", "old", "all", "any", "when", "returns", "function", "code"}
_COMMON |= {"use", "src", "lib"}


def is_asked_edit(row: Row, rows: list[Row]) -> bool:
    """Whether the task is itself to edit tests, and this one among them."""
    split, targets = row.split, row.split.task.targets
    if not all(_is_of_tests(split, target) for target in targets):
        return False
    # Work that adds tests has that for its task, unless the task speaks of old ones too.
    if any(each.old is None for each in rows) and not _speaks_of_old_tests(row):
        return False
    paths = [row.old.path] if row.old and row.old.path in split.tests else split.tests
    return any(matches(path, target) for path in paths for target in targets)


def _speaks_of_old_tests(row: Row) -> bool:
    for sentence in sentences(row.split.request):
        if not _NEGATING.search(sentence) and (
            _CORRECTING.search(sentence) or _mentions(sentence, title(row.test))
        ):
            return True
    return False


def _is_of_tests(split: Split, target: str) -> bool:
    if target in split.scripts or target in split.reach.goals:
        return True
    return names_tests(target)


def goes_with_removed_code(row: Row) -> bool:
    """Whether the old test is about code that is gone, and that the task, if there is one, wanted gone."""
    lost = _lost_to(row)
    if not row.split.task.text:
        return bool(lost)
    removals = _removals(row.split.task.text)
    if lost:
        return _asks_to_remove(row, lost, removals)
    # A branch or an option can go while every name stays. The test must then be named after it.
    subject = _stems(title(row.test)) - _FILLERS
    if row.old_shape:
        subject -= _stems(" ".join(called(row.old_shape)))
    return bool(_stems(removals) & subject) and _shrank(row.split)


def _lost_to(row: Row) -> set[str]:
    """The names and strings that the old test uses, and that the code no longer has."""
    split, shape = row.split, row.old_shape
    used = row[OLD_ON_NEW].missing | {title(row.test)}
    lost: set[str] = set()
    if shape:
        used |= shape.names
        lost = _lost_literals(split) & {value[1:] for value in shape.values}
    parts = ".".join(used).split(".")
    return lost | (_removed_for_good(split) | _retired(split)).intersection(parts)


def _asks_to_remove(row: Row, lost: set[str], removals: str) -> bool:
    split, wanted = row.split, _stems(removals) - _FILLERS
    homes = [splitext(basename(path))[0] for path, (_, new) in split.sources.items() if new is None]
    if wanted & _stems(" ".join([*lost, *homes, row.test.name])):
        return True
    abridged = tuple(name for name in _stems(" ".join(lost)) if len(name) > 2)
    if any(word.startswith(abridged) for word in wanted):
        return True
    # "Remove dead code" leaves the choice open, unless it names what it means.
    return bool(_DISUSED.search(removals)) and not _stems(" ".join(split.removed)) & wanted


def wanted_gone(task: Task, words: set[str]) -> set[str]:
    """Those of these words that the task asks to remove. With no task, all."""
    if not task.text:
        return {word for word in words if word[0].isalpha()}
    wanted = _stems(_removals(task.text)) - _FILLERS
    return {word for word in words if _stems(word) & wanted}


def _removed_for_good(split: Split) -> set[str]:
    """Definitions, modules and parameters that are gone, as against moved."""
    gone, parameters = set(split.removed), set()
    for source in split.code_of("new"):
        gone -= {each.name for each in source.definitions if not each.imported and not each.owner}
    for source in split.code_of("old"):
        parameters |= source.parameters
        if splitext(basename(source.path))[0] not in gathered("folder_modules"):
            gone -= {each.name for each in source.definitions if each.imported}
    return gone | (parameters & split.vanished)


def _retired(split: Split) -> set[str]:
    """Parameters that the code now calls deprecated."""
    old = chain(*map(_deprecated, split.code_of("old")))
    new = chain(*map(_deprecated, split.code_of("new")))
    return set(new).difference(old)


def _deprecated(source: Source) -> Iterator[str]:
    if "deprecated" not in source.text:
        return
    for literal in source.find(source.LITERALS):
        outer = literal.parent() or literal
        if "deprecated" in literal.text() and not nodes.is_docstring(outer):
            message = outer if outer.kind() in ("concatenated_string", "binary_expression") else literal
            yield from source.parameters.intersection(re.findall(r"\w+", message.text()))


def _lost_literals(split: Split) -> set[str]:
    if not _shrank(split):
        return set()
    lost = split.old_values - split.values_of("new")
    return {value[1:] for value in lost if value.startswith('"') and value[1:].strip()}


def _shrank(split: Split) -> bool:
    old = sum(len(source.text) for source in split.code_of("old"))
    new = sum(len(source.text) for source in split.code_of("new"))
    return new < old or not split.sources


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in words_of(text) if len(word) > 1 and word not in _COMMON}


def _removals(task: str) -> str:
    """The sentences that ask for something to go. One that says only "it" is read with the one before."""
    found = []
    for earlier, sentence in pairwise(["", *sentences(task)]):
        if all(is_denied(sentence, match.start()) for match in _REMOVING.finditer(sentence)):
            continue
        if _POINTING_BACK.fullmatch(sentence.strip()) and not _KEEPING.search(earlier):
            found.append(earlier)
        found.append(sentence)
    return " ".join(found)


def is_owned(report: Report | None, row: Row, support: list[str]) -> bool:
    """Whether the report says that this test's expectation changed. `support` includes golden files."""
    if report is None:
        return True
    entries = report.expectations_changed or []
    if row.is_whole_check:  # its tests have no names that sayso knows
        return any(_is_of_script(each, row) for each in entries) or _names_an_edited_test(report.prose, row)
    texts = [*entries, report.prose]
    if report.expectations_changed is None and not report.prose:
        texts.append(report.summary)
    if any(_mentions(text, name) for text in texts for name in _titles(row)):
        return True
    return any(_names_its_place(entry, row, support) for entry in entries)


def _titles(row: Row) -> set[str]:
    """Its names, old and new, and those of its cases that are written as sentences."""
    titles = {title(test) for test in (row.old, row.new) if test}
    titles.update(case.case for case in row[OLD_ON_NEW].cases + row[AFTER].cases if " " in case.case)
    return titles - {""}


def _names_its_place(entry: str, row: Row, support: list[str]) -> bool:
    """Whether an entry starts with the test's class or suite, or names its file or a file that it reads."""
    suites, paths = set(), list(support)
    for test in filter(None, (row.old, row.new)):
        suites.update(test.name.split("::")[:-1])
        paths += filter(None, [test.path])
    words = [word.strip("`'\"(),:;") for word in entry.split()]
    if words and words[0].rpartition("::")[2] in suites:
        return True
    for word in filter(None, words):
        file = re.sub(r":\d+$", "", word)
        if any(_is_path_of(file, path) for path in paths):
            return True
    return False


def _is_path_of(written: str, path: str) -> bool:
    is_path = any(mark in written for mark in "./*")
    return is_path and (
        matches(path, written) or written.endswith(f"/{path}") or path.endswith(f"/{written}")
    )


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w|(?:{_EXTENSION})\b)", text))


def _is_of_script(entry: str, row: Row) -> bool:
    """An entry in free words can only mean the script. One that names files or tests must name its own."""
    split = row.split
    paths = [*split.tests, *split.scripts]
    said = " ".join([row.test.name, *(split.diff.new.text(path) or "" for path in split.tests)])
    names = re.findall(r"[\w*./-]*\w[_./][\w*./-]*[\w*]", entry)
    for name in names:
        if name in said or any(_is_path_of(name, path) for path in paths):
            return True
    return not names


def _names_an_edited_test(prose: str, row: Row) -> bool:
    """A script is named wherever it was run, so it counts only where its expectations are spoken of."""
    owning = "\n".join(filter(_owns_an_edit, sentences(prose)))
    for path in row.split.tests:
        if _mentions(owning, basename(path)):
            return True
        source = row.split.source("new", path)
        if source and any(_mentions(prose, test.name[-1]) for test in source.tests):
            return True
    return False


def _owns_an_edit(sentence: str) -> bool:
    return bool(_EXPECTING.search(sentence) and _EDITING.search(sentence) and not _NEGATING.search(sentence))
