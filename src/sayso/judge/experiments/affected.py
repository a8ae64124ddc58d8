"""Which tests an edit to the test side can reach. Only those need a cross run."""

from posixpath import basename, dirname, splitext

from sayso.change.diff import SIDES
from sayso.change.split import Split
from sayso.judge.shapes import shape_of
from sayso.languages import is_source
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.model.checks import TestResult

_MOST_SEARCHES = 10


class Affected:
    def __init__(self, split: Split, hosts: set[str]) -> None:
        self._split = split
        self.everything = False
        self.files: set[str] = set()  # every test in them
        self._local: set[str] = set()  # only the tests whose own text changed
        self._folders: set[str] = set()
        self.support: list[str] = []  # changed files that hold no tests
        statuses = {change.path: change.status for change in split.diff.files}
        for path in split.tests:
            self._add(path, path in hosts, statuses[path] == "added")
        # New data that no edited test asks for may be found by one that searches its folder.
        self.everything |= bool(self.support) and len(self.support) == len(split.tests)
        shared = [
            path for path in self.files if statuses[path] != "added" and not path.endswith((".go", ".rs"))
        ]
        self.everything |= len(shared) > _MOST_SEARCHES
        for path in [] if self.everything else shared:  # one test file may import another
            self.files.update(split.diff.old.grep(splitext(basename(path))[0]))

    def _add(self, path: str, is_host: bool, is_added: bool) -> None:
        old, new = self._split.source("old", path), self._split.source("new", path)
        holds_tests = is_host or any(each and each.tests for each in (old, new))
        if not holds_tests or path in self._split.scripts or basename(path) == "conftest.py":
            self.support.append(path)
            self.everything |= (
                not is_added or is_source(path) or "/" not in path or path in self._split.scripts
            )
        elif old and new and _only_tests_differ(old, new):
            self._local.add(path)
        else:
            self.files.add(path)
            self._folders.update([dirname(path)] if path.endswith(".go") else [])
            self.everything |= path.endswith(".rs") and not is_added and _declares_modules(old, new)

    def __contains__(self, test: TestResult) -> bool:
        return self.everything or self.edited(test)

    def edited(self, test: TestResult) -> bool:
        """Whether its own file changed in a way that can matter to it."""
        if test.path in self._local:
            old, new = (shape_of(self._split.source(side, test.path), test) for side in SIDES)
            return old is None or new is None or old.text != new.text
        if test.path in self.files or dirname(test.path) in self._folders:
            return True
        return not is_source(test.path) and bool(self._split.tests)  # its file is not known


def _declares_modules(old: Source | None, new: Source | None) -> bool:
    """Whether tests in other files come or go with a `mod name;` here."""
    before, after = (
        {m.text() for m in each.find(["mod_item"]) if not m.field("body")} if each else set()
        for each in (old, new)
    )
    return before != after


def _only_tests_differ(old: Source, new: Source) -> bool:
    """Apart from its tests, the file gained only imports and helpers under names that it never used."""
    imports = [
        {(d.name, _module(d.node.text(), d.name)) for d in each.definitions if d.imported}
        for each in (old, new)
    ]
    fresh = [d for d in new.definitions if not d.owner and d.name not in old.named]
    arrived = {name for name, _ in imports[1] - imports[0]} | {each.name for each in fresh}
    suites = {test.name[0] for test in new.tests}
    if imports[0] - imports[1] or (arrived - suites) & old.names:
        return False
    automatic = list(new.set_up(new.root))
    helpers = [d.span for d in fresh if d.node.kind() in new.FUNCTIONS and d.node not in automatic]
    return _without_tests(old, []) == _without_tests(new, helpers)


def _module(statement: str, name: str) -> str:
    """Where an import comes from, whatever else it brings."""
    words = statement.replace("(", " ").replace(")", " ").split()
    quoted = [word.strip(";") for word in words if word[0] in "'\""]
    if "require" in words:  # one statement may load several
        return " ".join(quoted)
    return quoted[0] if quoted else words[1].partition("{")[0] if words[0] in ("from", "use") else name


def _without_tests(source: Source, spans: list[tuple[int, int]]) -> list[str]:
    spans = [*spans, *(each.span for each in source.definitions if each.imported)]
    spans += [(nodes.span((*test.lead, test.node)[0])[0], nodes.span(test.node)[1]) for test in source.tests]
    rest = nodes.edited(source.text, [(span, "") for span in spans])
    return [line for line in rest.splitlines() if line.strip("; \t\r")]
