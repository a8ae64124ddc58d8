"""Every finding comes from the catalogue, so that each code has a level, a meaning and a remedy."""

import ast

from sayso.judge.rules import classify
from sayso.model import findings
from sayso.model.examples import EXAMPLES
from sayso.model.findings import CATALOGUE, finding
from sayso.model.snapshot import LOCAL_KINDS
from tests.support.tools import ROOT


def calls_of(name):
    for path in sorted((ROOT / "src" / "sayso").rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        if f"{name}(" not in text or path.samefile(findings.__file__):
            continue
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == name:
                yield f"{path.name}:{node.lineno}", node


def test_no_finding_is_made_past_the_catalogue():
    assert [place for place, _ in calls_of("Finding")] == []


def test_every_code_that_the_source_names_is_listed():
    codes = {f"{kind}-changed" for kind in LOCAL_KINDS}
    for _, call in calls_of("finding"):
        if call.args and isinstance(call.args[0], ast.Constant):
            codes.add(call.args[0].value)
    assert "no-proof" in codes
    assert codes - CATALOGUE.keys() == set()


def test_the_catalogue_allows_each_meaning_of_a_row_its_level():
    for meaning in vars(classify).values():
        if isinstance(meaning, classify.Meaning) and meaning.sentence:
            assert finding(meaning.code, meaning.sentence, level=meaning.level).level == meaning.level


def test_every_code_has_an_example_and_every_example_a_code():
    assert EXAMPLES.keys() == CATALOGUE.keys()
