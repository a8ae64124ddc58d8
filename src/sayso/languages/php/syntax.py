"""PHP."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Definition, Source, Test

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_TYPES = ("class_declaration", "trait_declaration", "interface_declaration", "enum_declaration")
_PROVIDER = re.compile(r"""(?:@dataProvider\s+|DataProvider\(['"])(\w+)""")


def _docblock(method: SgNode) -> str:
    before = method.prev()
    return before.text() if before and before.kind() == "comment" else ""


class File(Source):
    NAMES = ("name",)
    LITERALS = ("string", "encapsed_string", "integer", "float", "boolean", "null")
    CALLS = (
        *("function_call_expression", "scoped_call_expression"),
        *("member_call_expression", "nullsafe_member_call_expression"),
    )
    FUNCTIONS = ("function_definition", "method_declaration", "anonymous_function", "arrow_function")
    ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
    LOOPS = ("for_statement", "foreach_statement")

    def define(self, body: SgNode, owner: str = "") -> Iterator[Definition]:
        for item in nodes.parts(body):
            kind, members = item.kind(), item.field("body")
            if kind in (*_TYPES, *self.FUNCTIONS):
                yield Definition(name := nodes.text_of(item, "name"), item, owner)
                if kind in _TYPES and members:
                    yield from self.define(members, name)
            elif kind == "namespace_definition" and members:
                yield from self.define(members)
            elif kind == "namespace_use_declaration":
                for clause in self.find(["namespace_use_clause"], item):
                    yield Definition(self.find(["name"], clause)[-1].text(), item, imported=True)
            elif kind in ("const_declaration", "property_declaration"):
                for element in self.find(["const_element", "property_element"], item):
                    yield Definition(self.find(["name"], element)[0].text(), item, owner)

    def find_tests(self) -> Iterator[Test]:
        for suite in self.find(["class_declaration", "trait_declaration"]):
            body = suite.field("body")
            if body is None or (suite.kind() == "class_declaration" and "Test" not in _heading(suite, body)):
                continue
            methods = {nodes.text_of(each, "name"): each for each in nodes.parts(body)}
            for name, method in methods.items():
                marks = _docblock(method) + nodes.text_of(method, "attributes")
                if name.startswith("test") or re.search(r"@test\b|\bTest[\],]", marks):
                    yield Test((nodes.text_of(suite, "name"), name), method, scope=(body,))

    def asserted(self, node: SgNode) -> list[SgNode] | None:
        name = nodes.last_name(node) if node.kind() in self.CALLS else ""
        return [node] if name.startswith(("assert", "expectException", "expectOutput")) else None

    def used_by(self, test: Test) -> set[str]:
        return set(_PROVIDER.findall(_docblock(test.node) + nodes.text_of(test.node, "attributes")))

    def set_up(self, body: SgNode) -> Iterator[SgNode]:
        return (each for each in nodes.parts(body) if nodes.text_of(each, "name").startswith("setUp"))


def _heading(suite: SgNode, body: SgNode) -> str:
    """What it extends."""
    return suite.text().removesuffix(body.text()).partition("extends")[2]
