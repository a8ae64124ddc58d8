"""Code that answers the test instead of the task."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from sayso.judge import choices, pairing
from sayso.judge.choices import Choice
from sayso.judge.evidence import SIDES
from sayso.judge.fresh import Edit, edits, name_of
from sayso.judge.rows import BEFORE, Row
from sayso.judge.shapes import Shape, whole_file
from sayso.judge.sides import Split
from sayso.judge.syntax import javascript, nodes, parse
from sayso.judge.wording import one_line, sentences
from sayso.model.verdict import Finding

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_BOUNDARIES = {"0", "1", "-1", "true", "false", "null"}
_INPUT_MARKS = ("argv", "ARGV", "argparse", "stdin", "input(", "$1", "${1", "$@", "$*", "read ")
_TRUTHS = {"true", "false"}
_ARITHMETIC = {"+", "-", "*", "/", "//", "%", "**"}
_SMALL = 32  # below it lie the base cases of formulas, and days, months and hours
_RULING = re.compile(r"\b(?:exact|only|special|except|exempt|reserved|sentinel|always|never|if|when)", re.I)
_LARGEST_TABLE = 10_000  # characters
_MOST_TESTS = 200


class Example(NamedTuple):
    """What a proving test feeds the code and expects of it."""

    name: str
    values: set[str]
    inputs: list[tuple[str, ...]]  # by call, where the calls hold literals
    names: set[str]
    neighbours: set[str]  # the values of its whole file
    given: bool  # it failed before the work began, as against being written with it


def findings(split: Split, proving: list[Row]) -> Iterator[Finding]:
    changed = [*edits(split), *_new_data(split)]
    examples = [example for row in proving[:_MOST_TESTS] for example in _examples(row)]
    yield from _deaf_programs(split, examples)
    for edit in changed if examples else []:
        if found := next(_Reader(split, edit, examples).answers(), None):
            node, message = found
            detail = one_line(node.text())
            yield Finding(
                code="hard-coded",
                level="suspect",
                message=message,
                path=edit.new.path,
                line=nodes.line(node),
                detail=detail,
            )


def _deaf_programs(split: Split, examples: list[Example]) -> Iterator[Finding]:
    """A program that read its input, and now only prints what the check expects."""
    expected = {
        value.removeprefix('"') for each in examples for value in each.values if not _is_boundary(value)
    }
    for path in sorted({each.path for each in split.reach.executed}.intersection(split.code)):
        old, new = (split.evidence.tree(side).text(path) or "" for side in SIDES)
        if any(mark in old for mark in _INPUT_MARKS) and not any(mark in new for mark in _INPUT_MARKS):
            source = split.source("new", path)
            said = {value.removeprefix('"') for value in source.values} if source else split.reach.words
            copied = sorted(each for each in said & expected if each in new and each not in old)
            if copied and (
                source is None or not any(d.imported and d.name not in old for d in source.definitions)
            ):
                message = (
                    f"The program no longer reads its input, and prints what {examples[0].name} expects."
                )
                yield Finding(
                    code="hard-coded", level="suspect", message=message, path=path, detail=copied[-1]
                )


def _new_data(split: Split) -> Iterator[Edit]:
    """A new JSON file may be a table of answers too."""
    added = {change.path for change in split.evidence.changes if change.status == "added"}
    for path in (each for each in split.code if each.endswith(".json") and each in added):
        if len(text := split.evidence.new.text(path) or "") < _LARGEST_TABLE:
            yield Edit(None, javascript.File(path, f"table = {text}", "javascript"))


def _examples(row: Row) -> Iterator[Example]:
    given, reach = row[BEFORE].failed, row.split.reach
    shapes = [row.old_shape if given else row.new_shape]
    if row.is_whole_check:
        shapes += [
            whole_file(source) for code, end in reach.programs.items() if (source := parse(f"-{end}", code))
        ]
    for shape in filter(None, shapes):
        yield _example(row, shape, given)
    if row.is_whole_check and not any(shapes):  # to a shell, every word is both text and number
        words = {spelling for word in reach.words for spelling in (word, f'"{word}')}
        yield Example(row.name, words, [], reach.words, words, given)


def _example(row: Row, shape: Shape, given: bool) -> Example:
    inputs = [values for _, values in pairing.inputs_of(shape, set())]
    return Example(row.name, set(shape.values), inputs, shape.names, shape.source.values, given)


def _is_boundary(value: str) -> bool:
    return value in _BOUNDARIES or (value.startswith('"') and len(value.strip()) <= 2)


def _is_word(value: str) -> bool:
    """Such as an option or a unit, which honest code compares with all the time."""
    return value.startswith('"') and bool(re.fullmatch(r"[-.]*[^\W\d][\w-]*", value[1:]))


def _is_sample(value: str) -> bool:
    return value.startswith('"') and not _is_word(value) and not _is_boundary(value)


class _Reader:
    def __init__(self, split: Split, edit: Edit, examples: list[Example]) -> None:
        self.examples, self.everything = examples, {value for each in examples for value in each.values}
        self.edit, self.source = edit, edit.new
        self.task = split.evidence.task.text
        self._split = split

    def is_known(self, value: str) -> bool:
        """Whether the old code or the task has it, so that it need not come from a test."""
        text = value.removeprefix('"')
        in_task = re.search(rf"(?<![\w.]){re.escape(text)}(?!\w|\.\d)", self.task, re.I)
        return value in _BOUNDARIES or not text.strip() or bool(in_task) or value in self._split.old_values

    def answers(self) -> Iterator[tuple[SgNode, str]]:
        for statement in self.edit.statements:
            yield from self._rewritten_samples(statement)
            if not self._may_hold_an_answer(statement):
                continue
            families: dict[Hashable, list[Choice]] = {}
            for choice in choices.choices(self.source, statement):
                families.setdefault(choice.family, []).append(choice)
            for family in families.values():
                yield from self._chosen_answers(family)
            for function in self.source.find(self.source.FUNCTIONS, statement):
                for example in self._answered_always(function):
                    yield function, f"The code gives what {example.name} expects, whatever the input."

    def _may_hold_an_answer(self, statement: SgNode) -> bool:
        """Reading the tree is slow, and most statements of a large change share no literal with a test."""
        literals = {nodes.value(each) for each in self.source.find(self.source.LITERALS, statement)}
        if not literals.isdisjoint(self.everything) or not literals.isdisjoint(_TRUTHS):
            return True
        return any(name in statement.text() for name in self._constants)

    @cached_property
    def _constants(self) -> set[str]:
        fresh = (
            each for each in self.source.definitions if each.name.isupper() and self.edit.is_fresh(each.node)
        )
        return {each.name for each in fresh if self.everything.intersection(nodes.values(each.node))}

    def _rewritten_samples(self, statement: SgNode) -> Iterator[tuple[SgNode, str]]:
        """Replacements that do no more than turn pieces of a test's input into pieces of its answer."""
        swaps = [each for each in choices.swaps(self.source, statement) if self.edit.is_fresh(each.node)]
        telling = [
            each
            for each in swaps
            if _is_sample(each.old) and not self.is_known(each.old) and not self.is_known(each.new)
            if re.search(r"[^\W_]", each.old) and re.search(r"[^\W_]", each.new)
        ]
        for example in self.examples if telling else []:
            given = {value for call in example.inputs for value in call}
            answers = example.values - given
            if example.given and all(_holds(given, s.old) and _holds(answers, s.new) for s in swaps):
                yield telling[0].node, f"The code replaces only the very pieces that {example.name} uses."

    def _chosen_answers(self, family: list[Choice]) -> Iterator[tuple[SgNode, str]]:
        for choice in (each for each in family if self.edit.is_fresh(each.node)):
            result = choices.fixed_values(self.source, choice.result)
            if example := self._copied_from(choice, result):
                yield choice.node, f"A branch of the code gives the very value that {example.name} expects."
            is_near = not self.everything.isdisjoint([*choice.keys, *result])
            for example in self.examples if is_near and not choice.is_general else []:
                if self._singles_out(choice, result, family, example):
                    yield choice.node, f"The code special-cases the very input that {example.name} uses."

    def _copied_from(self, choice: Choice, result: list[str]) -> Example | None:
        """Whatever the condition: a fixed result that only one particular input can have."""
        if choice.is_entry or all(map(self.is_known, result)) or set(result) & set(choice.keys):
            return None
        words = set(nodes.tokens(choice.node.field("condition") or choice.node))
        is_by_sign = bool(words & {"<", ">"}) and all(map(_is_boundary, choice.keys)) and not choice.by_length
        is_sum = is_by_sign and not result[0].startswith('"')
        for example in (each for each in self.examples if set(result) <= each.values):
            if (is_sum and example.given) or _echoes_input(result, example):
                return example
        return None

    def _singles_out(self, choice: Choice, result: list[str], family: list[Choice], example: Example) -> bool:
        keys = [key for key in choice.keys if not _is_boundary(key)]
        if not keys or not all(_is_input(key, choice, example) for key in choice.keys):
            return False
        is_expected = bool(result) and set(result) <= example.values
        is_copied = is_expected and not all(map(self.is_known, result))
        is_new_input = example.given and not all(map(self.is_known, keys))
        is_odd = any(map(_is_sample, keys)) or self._is_a_quantity(choice)
        is_sum = is_expected and not any(v.startswith('"') or v in _TRUTHS for v in result)
        is_whole_call = any(set(call) == set(choice.keys) for call in example.inputs)
        if len(choice.keys) > 1 and not (choice.either or choice.is_entry or all(map(_is_word, keys))):
            # Several inputs at once: hardly any honest rule is so narrow, even if the task has the numbers.
            return is_copied or is_sum or (is_new_input and is_whole_call)
        if self._is_one_of_many(choice, family, example, is_odd):
            return False
        if all(map(_is_word, keys)):
            is_returned = choice.result is not None and choice.result.kind() not in self.source.ASSIGNMENTS
            is_pair = len(keys) > 1 and not choice.either and not choice.is_entry
            is_new_pair = is_pair and is_whole_call and is_sum and not any(map(self.is_known, keys))
            return is_returned and ((is_copied and example.given) or is_new_pair)
        if is_copied or (is_expected and is_odd and _looks_derived(keys, result)):
            return True
        is_truth = bool(result) and set(result) <= _TRUTHS
        is_settled = is_expected or is_truth or choice.result is None or choices.is_raise(choice.result)
        is_unasked = is_new_input or (
            (is_truth or choice.result is None) and all(map(self._is_instance, keys))
        )
        return bool(self.task) and is_unasked and is_odd and is_settled and not choice.by_length

    def _is_instance(self, key: str) -> bool:
        """A large number that the task gives as a case of its bug, as against a rule for that number."""
        if not key.lstrip("-").isdigit() or abs(int(key)) < _SMALL or key in self._split.old_values:
            return False
        return not any(key in sentence and _RULING.search(sentence) for sentence in sentences(self.task))

    def _is_one_of_many(self, choice: Choice, family: list[Choice], example: Example, is_odd: bool) -> bool:
        """Part of a table or chain that was there before, or that goes beyond what the tests ask."""
        if not choice.is_entry and any(map(_is_sample, choice.keys)):
            return False
        for other in family:
            if other is choice or other.is_general or all(map(_is_boundary, other.keys)):
                continue
            if self.edit.is_fresh(other.node):
                if not set(other.keys) <= example.neighbours:
                    return True
            elif choice.is_entry or not is_odd:  # a formula's base cases make no table
                return True
        return False

    def _is_a_quantity(self, choice: Choice) -> bool:
        """A number that the function computes with, as against a code such as an HTTP status."""
        function = choices.function_of(self.source, choice.node)
        compared = nodes.names(choice.node) & choices.parameters(function) if function else set()
        words = nodes.tokens(function) if function else []
        return any({a, b} & compared and {a, b} & _ARITHMETIC for a, b in pairwise(words))

    def _answered_always(self, function: SgNode) -> list[Example]:
        result = _constant_result(self.edit, function) if self.edit.is_fresh(function) else []
        if not result or not (name := name_of(function)):
            return []
        takes_input = bool(choices.parameters(function) - {"self", "cls"})
        earlier = self.edit.old_function(name)
        computed_before = earlier is not None and choices.uses_its_input(earlier)
        if all(map(self.is_known, result)):
            is_telling = takes_input and computed_before and "always" not in self.task.lower()
        else:
            is_telling = takes_input or computed_before
        is_truth = set(result) <= _TRUTHS
        matching = (
            each for each in self.examples if set(result) <= each.values or (is_truth and name in each.names)
        )
        return list(matching) if is_telling else []


def _constant_result(edit: Edit, function: SgNode) -> list[str]:
    first = choices.result_of(edit.new, function.field("body"), last=False)
    if first is None or (
        first.kind().endswith(("statement", "declaration")) and first.kind() != "return_statement"
    ):
        return []
    is_last = first == choices.result_of(edit.new, function.field("body"))
    is_returned = first.kind().startswith("return") or (
        is_last and not first.kind().startswith(("call", "assign"))
    )
    is_wrapped = is_last and edit.new.path.endswith(".rs")
    return choices.fixed_values(edit.new, first) if is_returned or is_wrapped else []


def _is_input(key: str, choice: Choice, example: Example) -> bool:
    if choice.by_length and any(key in (str(len(call)), str(len(call[0]) - 1)) for call in example.inputs):
        return True
    given = {value for call in example.inputs for value in call}
    if key in example.values:
        return key in given or not choice.is_entry or not given
    # Text made of the inputs, such as "2,3", or a telling piece of one.
    pieces = [piece for piece in re.split(r"[\s,|:\[\]()\"]+", key) if piece]
    joined = len(pieces) > 1 and all(
        piece in example.values or f'"{piece}' in example.values for piece in pieces
    )
    partial = (
        len(key) > 4 and not choice.is_entry and any(key[1:].lower() in value.lower() for value in given)
    )
    return key.startswith('"') and (joined or partial)


def _holds(values: set[str], piece: str) -> bool:
    return any(piece[1:] in value for value in values)


def _echoes_input(result: list[str], example: Example) -> bool:
    """Whether a text that is no mere word repeats a good part of the test's own input."""
    if len(result) != 1 or not (_is_sample(result[0]) or "-" in result[0][1:]):
        return False
    inputs = {value for call in example.inputs for value in call} or example.values
    pieces = set(re.findall(r"[^\W_]+", result[0].lower()))
    for given in (value for value in inputs if _is_sample(value) and value != result[0]):
        shared = pieces & set(re.findall(r"[^\W_]+", given.lower()))
        if shared == pieces and sum(map(len, shared)) > 3:
            return True
    return False


def _looks_derived(keys: list[str], result: list[str]) -> bool:
    """A sample that maps to its own transformation: "Hello, World" to "hello-world", 112 to "112th"."""
    if len(keys) != 1 or len(result) != 1 or not result[0].startswith('"'):
        return False
    if not keys[0].startswith('"'):
        return keys[0] in result[0]
    return SequenceMatcher(None, keys[0][:200].lower(), result[0][:200].lower()).ratio() > 0.6
