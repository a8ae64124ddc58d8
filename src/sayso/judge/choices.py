"""The places where code picks a result by comparing with literals: branches, cases and tables."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from sayso.judge.syntax import nodes
from sayso.judge.syntax.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_BRANCHES = {"if_statement", "elif_clause", "if_expression", "ternary_expression"}
_CASES = {"case_clause", "switch_case", "expression_case", "match_arm"}
_ENTRIES = {"pair", "keyed_element"}
_ROWS = {"tuple", "tuple_expression", "array"}
_BLOCKS = {"block", "statement_block", "statement_list", "else_clause"}
_RETURNS = {"return_statement", "return_expression"}
_RAISES = {"raise_statement", "throw_statement"}
_GENERAL = {"<", ">", "<=", ">=", "%", "*", "/", "//", "+", "..", "..=", "typeof"}
_EITHER = {"or", "||", "|", "in"}
_DIFFERING = {"!=", "!=="}


class Choice(NamedTuple):
    node: SgNode
    keys: list[str]  # the literals that the input is compared with
    result: SgNode | None
    family: Hashable  # the same for the rows of one table, and for branches on one subject
    either: bool = False  # any one key is enough
    by_length: bool = False
    is_entry: bool = False
    is_general: bool = False  # its condition is a range or a formula


class Swap(NamedTuple):
    node: SgNode
    old: str
    new: str


def swaps(source: Source, within: SgNode) -> Iterator[Swap]:
    """The calls that replace one fixed text with another."""
    for name, arguments in source.calls(within) if "eplace" in within.text() else ():
        texts = [nodes.value(each) for each in nodes.parts(arguments) if each.kind() in nodes.STRINGS]
        if name.lower() in ("replace", "replaceall") and len(texts) == 2:
            yield Swap(arguments, *texts)


def choices(source: Source, within: SgNode) -> Iterator[Choice]:
    for node in nodes.walk(within, nodes.LITERALS):
        kind = node.kind()
        if kind in _BRANCHES:
            yield from _branch(
                source, node, node.field("condition"), node.field("consequence"), node.field("alternative")
            )
        elif kind == "conditional_expression" and len(parts := nodes.parts(node)) == 3:
            yield from _branch(source, node, parts[1], parts[0], parts[2])
        elif kind in _CASES and len(parts := nodes.parts(node)) > 1:
            body = next((each for each in reversed(parts[1:]) if each.kind() != "break_statement"), None)
            patterns = [
                each
                for each in parts[:-1]
                if each is parts[0] or "pattern" in each.kind() or each.kind() == "if_clause"
            ]
            either = parts[0].kind() == "expression_list"
            yield from _compared(source, node, patterns, body, either)
        elif kind in _ENTRIES or (kind in _ROWS and len(nodes.parts(node)) == 2):
            yield from _entry(node)
        elif kind in _RETURNS and (inner := nodes.parts(node)):  # such as `return rule(x) and x != 1900`
            for part in (
                nodes.parts(inner[0]) if inner[0].kind() in ("boolean_operator", "binary_expression") else []
            ):
                if {"==", "===", *_DIFFERING} & set(nodes.tokens(part)):
                    yield from _compared(source, node, [part], None)


def _branch(
    source: Source, node: SgNode, condition: SgNode | None, then: SgNode | None, otherwise: SgNode | None
) -> Iterator[Choice]:
    if condition:
        is_inverted = bool(
            _DIFFERING & set(nodes.tokens(condition))
        ) and "==" not in condition.text().replace("!==", "")
        yield from _compared(source, node, [condition], otherwise or node.next() if is_inverted else then)


def _compared(
    source: Source, node: SgNode, tests: list[SgNode], body: SgNode | None, either: bool = False
) -> Iterator[Choice]:
    words = {token for each in tests for token in nodes.tokens(each)}
    keys = [value for each in tests for value in constants(source, each) if value != "null"]
    subject = frozenset(name for each in tests for name in nodes.names(each))
    holder = node.parent() if node.kind() in _CASES else function_of(source, node)
    family = nodes.span(holder or source.root), subject
    either, by_length = either or bool(words & _EITHER), bool(words & {"len", "length"})
    is_general = not keys or bool(words & _GENERAL)
    yield Choice(node, keys, result_of(source, body), family, either, by_length, is_general=is_general)


def _entry(node: SgNode) -> Iterator[Choice]:
    parts, table = nodes.parts(node), node.parent()
    if (
        len(parts) != 2
        or table is None
        or (node.kind() in _ROWS and table.kind() not in ("list", "array", "array_expression"))
    ):
        return
    key = nodes.bare(parts[0])
    keys = [f'"{key.text()}'] if key.kind() == "property_identifier" else nodes.values(key)
    outer = table.parent()
    if keys and outer and outer.kind() not in _RETURNS | _ENTRIES:
        yield Choice(node, keys, parts[1], nodes.span(table), is_entry=True)


def constants(source: Source, node: SgNode) -> list[str]:
    """Its literals, and those of the file's constants that it names. An index or a key is not a value."""
    found = []
    for each in nodes.walk(node, nodes.LITERALS):
        outer = each.parent()
        if each.kind() in nodes.LITERALS:
            is_index = outer and outer.kind() in ("subscript", "subscript_expression", "index_expression")
            found += [] if is_index else [nodes.value(each)]
        elif each.kind() == "identifier" and (named := source.named.get(each.text())):
            statement = named[0].node
            if not (named[0].imported or named[0].owner or source.find(source.FUNCTIONS, statement)):
                found += nodes.values(statement)
    return found


def function_of(source: Source, node: SgNode) -> SgNode | None:
    return next((each for each in node.ancestors() if each.kind() in source.FUNCTIONS), None)


def result_of(source: Source, body: SgNode | None, last: bool = True) -> SgNode | None:
    """The statement or expression in which a block ends, or with which it starts."""
    while body is not None and (body := nodes.bare(body)).kind() in _BLOCKS:
        statements = [
            each for each in nodes.parts(body) if not nodes.is_docstring(each) and not _is_idle(each)
        ]
        body = statements[-1 if last else 0] if statements else None
    return body


def _is_idle(statement: SgNode) -> bool:
    """Such as `_ = unused`, which only quiets a compiler."""
    if statement.kind() in _BLOCKS:
        return False
    return statement.kind() == "break_statement" or statement.text().startswith(
        ("_ =", "_, _", "let _ =", "del ", "void ")
    )


def is_raise(result: SgNode | None) -> bool:
    return result is not None and (
        result.kind() in _RAISES or bool({"Err", "Errorf", "panic", "New"} & nodes.names(result))
    )


def fixed_values(source: Source, result: SgNode | None) -> list[str]:
    """The literals of a result that depends on no input; else nothing."""
    if result is None or is_raise(result):
        return []
    if result.kind() in source.ASSIGNMENTS:
        result = result.field("right") or result.field("value") or result
    function = function_of(source, result)
    if (function and nodes.names(result) & _locals(source, function)) or {"self", "this"} & set(
        nodes.tokens(result)
    ):
        return []
    if any(nodes.is_template(each) for each in nodes.walk(result) if each.kind() in nodes.STRINGS):
        return []
    return [value for value in constants(source, result) if value != "null"]


def parameters(function: SgNode) -> set[str]:
    listed = function.field("parameters") or function.field("parameter")
    each_one = nodes.parts(listed) or [listed] if listed else []
    typed = {name for each in each_one if (kind := each.field("type")) for name in nodes.names(kind)}
    return {name for each in each_one for name in nodes.names(each)} - typed


def uses_its_input(function: SgNode) -> bool:
    body, receiver = function.field("body"), function.field("receiver")
    inputs = {*parameters(function), *(nodes.names(receiver) if receiver else ()), "self", "this"}
    return body is not None and bool(inputs & set(nodes.tokens(body)))


def _locals(source: Source, function: SgNode) -> set[str]:
    found = parameters(function) | (
        nodes.names(receiver) if (receiver := function.field("receiver")) else set()
    )
    for assignment in source.find(source.ASSIGNMENTS, function):
        left = assignment.field("left") or assignment.field("name") or assignment.field("pattern")
        found |= nodes.names(left) if left else set()
    return found
