"""Rules that match syntax, kept as ast-grep YAML in each language's `rules/` folder.

`NAME.yml` holds one rule, and is tried on every grammar of its language. `NAME.examples.yml` beside it lists
code that it must match (`invalid`) and must leave alone (`valid`); tests/languages/test_rules.py runs them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, convert

from sayso import languages
from sayso.languages import files
from sayso.languages.language import Language
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.parsing.words import words_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LONGEST_WORD = 40  # characters


class Metadata(Struct, rename="kebab", forbid_unknown_fields=True):
    finding: Literal["senses-test", "equals-everything", "runner-altered", "early-exit", "failure-swallowed"]
    # A match counts only with a string in the same statement or function that names tests, a runner or a
    # script of the check. That string is then what is found.
    with_test_word_in: Literal["statement", "function"] | None = None
    except_words: list[str] = []  # strings that do not count as such
    unless_task: list[str] = []  # it is no finding where the task has one of these words
    unless_named: list[str] = []  # nor in a file that already used one of these names
    unless_new_file: bool = False


class Rule(Struct, forbid_unknown_fields=True):
    """All but the entries of `metadata` is ast-grep's own format."""

    id: str
    language: str
    metadata: Metadata
    rule: dict[str, Any]
    utils: dict[str, Any] = {}
    ignores: list[str] = []

    def find(self, source: Source, scripts: Collection[str] = ()) -> Iterator[SgNode]:
        """`scripts` are the names of the files that the check runs."""
        if files.matches(source.path, self.ignores):
            return
        config: Any = {"rule": self.rule, "utils": self.utils}
        for node in source.root.find_all(config):
            if self.metadata.with_test_word_in is None:
                yield node
            else:
                yield from self._test_words_near(source, node, scripts)

    def _test_words_near(self, source: Source, node: SgNode, scripts: Collection[str]) -> Iterator[SgNode]:
        around = nodes.question(node)
        if self.metadata.with_test_word_in == "function":
            around = source.function_around(node) or nodes.statement(node)
        for each in nodes.walk(around):
            if each.kind() not in nodes.STRINGS or nodes.is_docstring(each.parent() or each):
                continue
            text = nodes.value(each)[1:]
            if len(text) > _LONGEST_WORD or " " in text or text in self.metadata.except_words:
                continue
            if text in scripts or not _test_words().isdisjoint(words_of(text)):
                yield each


@cache
def _test_words() -> set[str]:
    """With the name of each runner that does nothing but run tests."""
    words = {"test", "tests", "testing"}
    for name, runner in languages.runners().items():
        if not runner.builds and name not in languages.gathered("interpreters"):
            words.add(name)
    return words


def load(file: Path) -> Any:
    from ruamel.yaml import YAML

    return YAML(typ="safe").load(file)


@cache
def of(language: Language) -> list[Rule]:
    found = sorted(language.folder.glob("rules/*.yml"))
    return [convert(load(file), Rule) for file in found if not file.stem.endswith(".examples")]
