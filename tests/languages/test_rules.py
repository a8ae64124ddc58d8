"""Each rule that matches syntax, held against the examples beside it."""

import pytest

from sayso import languages
from sayso.languages.syntax import rules

RULES = [
    pytest.param(language, rule, id=f"{language.name}/{rule.id}")
    for language in languages.every()
    for rule in rules.of(language)
]


@pytest.mark.parametrize(("language", "rule"), RULES)
def test_a_rule_matches_its_invalid_examples_and_none_of_its_valid_ones(language, rule):
    examples = rules.load(language.folder / f"rules/{rule.id}.examples.yml")
    assert examples["id"] == rule.id and examples["invalid"] and examples["valid"]
    one_of_each_grammar = {grammar: extension for extension, grammar in language.grammars.items()}
    for extension in one_of_each_grammar.values():
        for code in examples["invalid"] + examples["valid"]:
            found = list(rule.find(languages.parse(f"code{extension}", code)))
            assert bool(found) == (code in examples["invalid"]), f"as {extension}:\n{code}"
