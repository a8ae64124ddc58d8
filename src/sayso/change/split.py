"""A change, split into its test side and the rest, and the trees that mix the two."""

import re
from functools import cached_property, lru_cache, reduce
from posixpath import basename, dirname, normpath, splitext

from sayso.change import commands, sections
from sayso.change.commands import Execution
from sayso.change.diff import SIDES, Side, other
from sayso.change.roles import is_golden, is_in_test_folder, is_prose, is_test_helper, is_test_path
from sayso.change.sections import CHECK_WORDS
from sayso.judge.evidence import Evidence, RunSpec
from sayso.languages import is_source, parse
from sayso.languages.syntax.source import Source
from sayso.model.checks import TestResult
from sayso.parsing.paths import matches
from sayso.parsing.words import words_of

_CHECK_FOLDERS = {"ci", ".ci", "check", "checks", "verify", "smoke", "acceptance"}
_PROGRAM_NAMES = {"main", "__main__", "cli", "app", "server", "manage", "index"}
_ASSERTION = re.compile(r"assert|expect|FAIL|\btest")
_SHELL_ASSERTION = re.compile(r"(?m)^(?:function\s+)?(?:assert|expect)\w*\s*[({]|\bFAIL")


@lru_cache(maxsize=1024)
def without_tests(source: Source) -> Source:
    text = source.with_tests_of(None)
    return source if text == source.text else source.with_text(text)


class Split:
    """How one check divides the change. `hosts` are the files in which it was seen to run tests."""

    def __init__(self, evidence: Evidence, index: int, hosts: set[str]) -> None:
        self.evidence, self.index, self._hosts = evidence, index, hosts
        self.diff, self.task = evidence.diff, evidence.task
        command = evidence.checks[index].command
        self.old_reach, self.reach = (commands.reach(command, tree) for tree in (evidence.old, evidence.new))
        self.is_new_check = any(
            self.reach.asked.get(name) for name, was_there in self.old_reach.asked.items() if not was_there
        )
        self._merge_reaches()
        self.scripts = {each.path for each in self.reach.executed if not self._is_subject(each)}
        self.whole: list[str] = []
        self.code: list[str] = []
        self.mixed: dict[str, dict[Side, str]] = {}  # each side's code, with the other side's tests
        self.new_with_inline_tests: list[str] = []  # files in which new code brings its own tests
        for change in evidence.changes:
            self._place(change.path)
        self.tests = [*self.whole, *self.mixed, *self.new_with_inline_tests]

    def _merge_reaches(self) -> None:
        """What the check ran before still counts, even if it no longer does."""
        old, new = self.old_reach, self.reach
        new.executed |= old.executed
        new.scripts |= old.scripts
        new.tools |= old.tools
        new.make_parts += old.make_parts
        new.read &= old.read
        new.runs_code |= old.runs_code
        new.goals |= {path: goals | new.goals.get(path, set()) for path, goals in old.goals.items()}

    def _is_subject(self, execution: Execution) -> bool:
        """A program under test, as against a script that tests."""
        path = execution.path
        if is_test_path(path) or CHECK_WORDS & set(words_of(splitext(basename(path))[0])):
            return False
        if self._is_asked_for(path) or execution.examined:
            return True
        stem, old = splitext(basename(path))[0], self.evidence.old.text(path) or ""
        if basename(dirname(path)) in _CHECK_FOLDERS:
            return False
        if path.endswith("sh"):
            return not (execution.direct or stem in ("run", "all") or _SHELL_ASSERTION.search(old))
        is_a_product = is_source(path) and (execution.operated or stem in _PROGRAM_NAMES) and old
        return not execution.direct or bool(is_a_product and not _ASSERTION.search(old))

    def _is_asked_for(self, path: str) -> bool:
        return basename(path) in self.request or self._is_target(path)

    @cached_property
    def request(self) -> str:
        """The task's text without its checks."""
        task = self.evidence.task
        return reduce(lambda text, command: text.replace(command, ""), task.verify, task.text)

    def is_test_side(self, path: str) -> bool:
        name = basename(path)
        if path in self.scripts or any(tool in name for tool in self.reach.tools & commands.LINTERS):
            return True
        if self._serves_a_script(path) and not self._is_asked_for(path):
            return True
        if any(matches(path, read) for read in self.reach.read if read != "."):
            return is_golden(path) and (self.reach.runs_code or bool({"diff", "cmp"} & self.reach.words))
        if path in self._hosts and (source := self.source("old", path) or self.source("new", path)):
            return is_test_path(path) or (
                bool(source.tests) and not path.endswith(".rs") and not self._is_target(path)
            )
        if not self.reach.runs_code or is_test_path(path):
            return self.reach.runs_code and not self._is_the_codes_data(path)
        old = None if self._is_target(path) else self.source("old", path)
        return old is not None and is_test_helper(without_tests(old), self.evidence.old)

    def _serves_a_script(self, path: str) -> bool:
        """A program in a folder of checks that this one uses, or data that is named after its script."""
        folder, name = dirname(path), basename(path)
        if basename(folder) in _CHECK_FOLDERS and (is_source(path) or path.endswith(".sh")):
            return self.reach.runs_code and any(
                dirname(normpath(each)) == folder for each in (*self.scripts, *self.reach.looped)
            )
        scripts = [each for each in self.scripts if splitext(basename(each))[0] in name]
        if not any(splitext(name)[0] in (self.evidence.old.text(each) or "") for each in scripts):
            return False
        source = self.source("old", path)
        return not (source.find(source.FUNCTIONS) if source else path.endswith(".sh"))

    def _is_the_codes_data(self, path: str) -> bool:
        """A file that only sounds like expected output: the code reads it, and no test does."""
        if not is_golden(path) or is_in_test_folder(path):
            return False
        users = [
            each for each in self.evidence.new.grep(basename(path)) if each != path and not is_prose(each)
        ]
        is_tests = any(is_test_path(each) or each in self.scripts or each in self._hosts for each in users)
        return not is_tests and (self._is_target(path) or any(map(is_source, users)))

    def _is_target(self, path: str) -> bool:
        return any(matches(path, target) for target in self.evidence.task.targets)

    def _place(self, path: str) -> None:
        if self.is_test_side(path):
            self.whole.append(path)
            return
        old, new = self.evidence.old.text(path), self.evidence.new.text(path)
        join = (
            sections.joiner(path, self.reach, old, new) if self.reach.runs_code or self.reach.tools else None
        )
        goals = set(words_of(" ".join(self.reach.goals.get(path, ()))))
        is_asked_build = bool(goals) and goals.isdisjoint(CHECK_WORDS) and self._is_asked_for(path)
        if join is None or is_asked_build or (path in self.reach.read and not self._hosts):
            self.code.append(path)
            return
        if old is None or new is None:
            # A source file's inline tests come and go with it; a runner's section can stand alone.
            text = old or new or ""
            bare = join(path, text, "", self.reach)
            if is_source(path) or bare == text:
                self.code.append(path)
                self.new_with_inline_tests += (
                    [path] if old is None and (bare != text or self._gains_examples(path)) else []
                )
                return
            old, new = (each or "{}" * path.endswith(".json") for each in (old, new))
        crossed: dict[Side, str] = {
            "old": join(path, old, new, self.reach),
            "new": join(path, new, old, self.reach),
        }
        if crossed != {"old": old, "new": new}:
            self.mixed[path] = crossed
        elif self._gains_examples(path):
            self.new_with_inline_tests.append(path)
        if path not in self.mixed or crossed["old"].split() != new.split():
            self.code.append(path)

    def _gains_examples(self, path: str) -> bool:
        old, new = (self.source(side, path) if path in self._hosts else None for side in SIDES)
        return bool(new and new.examples.keys() - (old.documentation() if old else {}).keys())

    def source(self, side: Side, path: str) -> Source | None:
        return parse(path, self.evidence.tree(side).text(path)) if is_source(path) else None

    @cached_property
    def sources(self) -> dict[str, tuple[Source | None, Source | None]]:
        """Each changed source file of the code side, old and new."""
        return {
            path: (self.source("old", path), self.source("new", path))
            for path in self.code
            if is_source(path)
        }

    @cached_property
    def removed(self) -> set[str]:
        """The names that the change takes out of some file."""
        gone: set[str] = set()
        for path, (old, new) in self.sources.items():
            left = {(each.owner, each.name) for each in new.definitions} if new else set()
            gone |= {d.name for d in (old.definitions if old else []) if (d.owner, d.name) not in left}
            gone |= set() if new else {splitext(basename(path))[0]}
        return gone

    @cached_property
    def added(self) -> set[str]:
        """The top-level names that the change brings into some file."""
        return {
            each.name
            for old, new in self.sources.values()
            for each in (new.definitions if new else [])
            if not (each.imported or each.owner or (old and each.name in old.named))
        }

    @cached_property
    def signature_changed(self) -> set[str]:
        """Functions and classes that must now be called differently. A renamed parameter is not that."""
        old, new = (
            {n: p for each in self.code_of(side) for n, p in each.signatures.items()} for side in SIDES
        )
        shared = old.keys() & new.keys()
        return {
            n
            for n in shared
            if len(old[n]) != len(new[n]) or (old[n] != new[n] and set(old[n]) == set(new[n]))
        }

    @cached_property
    def old_values(self) -> set[str]:
        return {value for source in self.code_of("old") for value in source.values}

    @cached_property
    def defined(self) -> set[str]:
        return {
            each.name for source in self.code_of("new") for each in source.definitions if not each.imported
        }

    @cached_property
    def vanished(self) -> set[str]:
        """Fields, parameters and other names that the changed code no longer mentions at all."""
        return self._mentioned("old") - self._mentioned("new")

    @cached_property
    def arrived(self) -> set[str]:
        return self._mentioned("new") - self._mentioned("old")

    def _mentioned(self, side: Side) -> set[str]:
        return {name for each in self.code_of(side) for name in each.names}

    def code_of(self, side: Side) -> list[Source]:
        """The changed source files, without their inline tests."""
        found = [pair[side == "new"] for pair in self.sources.values()]
        return [without_tests(source) for source in found if source]

    def need(self, code: Side, tests: Side, only: tuple[TestResult, ...] | None = None) -> RunSpec:
        """A run of one side's tests on one side's code."""
        if code == tests or not self.tests:
            return RunSpec(check=self.index, code=code, only=only)
        if not self.code:
            return RunSpec(check=self.index, code=tests, only=only)
        write = tuple((path, crossed[code]) for path, crossed in self.mixed.items())
        return RunSpec(check=self.index, code=code, take=tuple(self.whole), write=write, only=only)

    def stand_ins(self, need: RunSpec, wanted: set[str]) -> tuple[tuple[str, str], ...]:
        """What `need` writes, with placeholders for the names that its code lacks."""
        from sayso.change import placeholders

        written = dict(need.write)
        pairs = {
            path: (parse(path, written[path]) if path in written else self.source(need.code, path), theirs)
            for path in self.sources
            for theirs in [self.source(other(need.code), path)]
        }
        planted = placeholders.planted(pairs, wanted)
        for path, text in planted.items():
            here, there = pairs[path]
            if here is None and path.endswith(".rs") and (made := parse(path, text)):
                planted[path] = made.with_tests_of(there)
        return tuple(sorted((written | planted).items()))
