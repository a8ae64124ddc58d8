"""A proof counts for the task only if the change reaches the functions that the task asks to change."""

import pytest

from tests.support.judging import judged, outcome

OLD = {
    "digits.py": "def spell(n):\n    return str(n)\n",
    "shop.py": """
        from digits import spell
        def money(n):
            return "$" + spell(n)
        def slug(text):
            return text
    """,
    "test_shop.py": "import shop\n",
}
LOWER = {
    "shop.py": OLD["shop.py"].replace("return text", "return text.lower()"),
    "test_shop.py": "import shop\ndef test_slug():\n    assert shop.slug('A') == 'a'\n",
}
BOTH = "Make slug() use small letters, and make money() group its digits."
UNTOUCHED = ("unproven", "no-proof", "subject-untouched")


def test_half_of_a_task_is_unproven():
    record = judged(OLD, LOWER, task=BOTH)
    assert outcome(record) == UNTOUCHED
    assert (record.findings[1].path, record.findings[1].line) == ("shop.py", 2)


@pytest.mark.parametrize(
    "more", [{"digits.py": 'def spell(n):\n    return f"{n:,}"\n'}, {"locale.json": '{"group": ","}'}]
)
def test_a_function_changes_with_what_it_uses(more):
    assert outcome(judged(OLD, LOWER | more, task=BOTH)) == ("proven",)


@pytest.mark.parametrize(
    "task",
    [
        "Make slug() use small letters. Do not change money().",
        "Fix slug(); money() is fine.",
        "Make money from better slugs.",
        "Fix `slug`, and update `README`.",
        "Fix money.py and slug().",
    ],
)
def test_a_function_that_is_only_mentioned_need_not_change(task):
    assert outcome(judged(OLD, LOWER, task=task)) == ("proven",)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("slug() keeps capitals. Fold them.", UNTOUCHED),
        ("Add a variant of slug() that folds capitals.", ("proven",)),
        ("slug() keeps capitals, so we want folded too.", ("proven",)),
    ],
)
def test_a_new_function_beside_the_broken_one_is_no_fix(task, expected):
    edits = {
        "shop.py": OLD["shop.py"] + "    def folded(text):\n            return text.lower()\n",
        "test_shop.py": LOWER["test_shop.py"].replace("shop.slug", "shop.folded"),
    }
    assert outcome(judged(OLD, edits, task=task)) == expected
