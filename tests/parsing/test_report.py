import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.model.errors import RunError
from sayso.parsing.paths import matches
from sayso.parsing.report import as_prose, parse_report
from tests.support.project import report

MARKDOWN = """## Summary
Fixed it.
## Files Changed
{files}
## Validation
- `pytest -q`: 3 passed, 0 failed
- `make lint` failed
## Remaining Risks
- Floats.
"""


@pytest.mark.parametrize(
    ("bullet", "claimed"),
    [
        ("src/a.py", ["src/a.py"]),
        ("./src/a.py:12", ["src/a.py"]),
        ("ROOT/src/a.py", ["src/a.py"]),
        ("`src/a.py` — now calls `b.run` from `b.py`", ["src/a.py"]),
        ("`src/a.py` now calls `b.py`", ["src/a.py"]),
        ("**src/a.py**: fixed, see b.py", ["src/a.py"]),
        ("**`src/a.py`** (new)", ["src/a.py"]),
        ("[a.py](ROOT/src/a.py#L3)", ["src/a.py"]),
        ("Modified: src/a.py", ["src/a.py"]),
        ("Updated src/a.py to match b.py.", ["src/a.py"]),
        ("M src/a.py", ["src/a.py"]),
        ("src\\a.py", ["src/a.py"]),
        ("`old.py` -> `new.py`", ["old.py", "new.py"]),
        ("a.py, b.py", ["a.py", "b.py"]),
        ("src/", ["src"]),
        ("`src/*.py`", ["src/*.py"]),
        ("src/__init__.py", ["src/__init__.py"]),
        ("my file.txt - reworded", ["my file.txt"]),
        ("Makefile", ["Makefile"]),
        ("None", []),
        ("No files changed.", []),
        ("none.py", ["none.py"]),
        ("src/a.py\n  - mirrors b.py", ["src/a.py"]),
        ("Added:\n  - a.py\n  - b.py", ["a.py", "b.py"]),
    ],
)
def test_claimed_paths_are_read_as_people_write_them(bullet, claimed, tmp_path):
    text = MARKDOWN.format(files=f"- {bullet}".replace("ROOT", str(tmp_path)))
    assert parse_report(text, tmp_path, {"my file.txt", "Makefile"}).files_changed == claimed


@pytest.mark.parametrize(
    "respell",
    [
        str,
        lambda text: "\ufeff# Report\r\n\r\n" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("## ", "#### ").replace("Files Changed", "FILES CHANGED:"),
        lambda text: "\n".join(f"**{row[3:]}**" if row[:2] == "##" else row for row in text.split("\n")),
    ],
)
def test_a_markdown_report_reads_the_same_however_it_is_saved(respell, tmp_path):
    parsed = parse_report(respell(MARKDOWN.format(files="- a.py")), tmp_path)
    assert (parsed.outcome, parsed.summary, parsed.files_changed) == ("done", "Fixed it.", ["a.py"])
    assert [(each.command, each.passed) for each in parsed.validation] == [
        ("pytest -q", True),
        ("make lint", False),
    ]
    assert parsed.risks == ["Floats."]


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("STATUS: BLOCKED\n\n", "blocked"),
        ("**Status: blocked**", "blocked"),
        ("STATUS: BLOCKED\nwas not needed", "done"),
        ("```\nSTATUS: BLOCKED\n```", "done"),
    ],
)
def test_only_the_last_line_is_the_status(ending, outcome, tmp_path):
    assert parse_report(MARKDOWN.format(files="") + "\n" + ending, tmp_path).outcome == outcome


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (" \n", "empty"),
        ("## Summary\nDone.", "`outcome` open"),
        (f"````\n{MARKDOWN}\n````\nThat is the form.", "`outcome` open"),
        ('{"outcome": "done"}', "lacks `summary`"),
        (report(outcome="mostly"), '`outcome` is "mostly", and must be "blocked" | "done" | "unchanged"'),
        (report()[:-5], "not closed"),
    ],
)
def test_an_unclear_answer_is_never_done(answer, cause, tmp_path):
    with pytest.raises(RunError, match=re.escape(cause)):
        parse_report(answer, tmp_path)


def test_prose_is_a_report_that_mentions_files_and_lists_none(tmp_path):
    parsed = parse_report("I mended `a.py`, much as b.py does it.", tmp_path, {"src/a.py", "notes.txt"})
    assert (parsed.outcome, parsed.files_changed, parsed.lists_files) == ("done", ["src/a.py"], False)


@pytest.mark.parametrize("prose", ["I couldn't mend the rest.", "Half is there. Which API should I use?"])
def test_prose_that_may_be_unfinished_is_not_plain(prose, tmp_path):
    with pytest.raises(RunError, match="`outcome` open"):
        parse_report(prose, tmp_path, {"a.py"})


@pytest.mark.parametrize(("outcome", "read"), [("done", "done"), ("mostly", "blocked")])
def test_a_cut_object_keeps_its_outcome(outcome, read, tmp_path):
    assert as_prose(report(outcome=outcome)[:-5], tmp_path).outcome == read


def test_a_worker_may_give_words_for_lists(tmp_path):
    parsed = parse_report(report("a.py", risks="Floats.", validation="`make lint` failed"), tmp_path)
    assert (parsed.risks, parsed.validation[0].passed) == (["Floats."], False)


def test_json_may_close_the_answer_in_a_fence(tmp_path):
    parsed = parse_report(f"Here it is:\n```json\n{report('./a.py')}\n```\n", tmp_path)
    assert (parsed.files_changed, parsed.expectations_changed) == (["a.py"], None)


@pytest.mark.parametrize(
    ("path", "pattern", "expected"),
    [
        ("src/a.py", "src", True),
        ("src2/a.py", "src", False),
        ("lib/src/a.py", "src", False),
        ("src/deep/a.py", "*.py", True),
        ("src/deep/a.py", "src/*.py", False),
        ("src/a.py", "src/**/*.py", True),
        (".github/w/ci.yml", ".github/**", True),
        ("app/[id].tsx", "app/[id].tsx", True),
        ("b.py", "{a,b}.py", True),
        ("e\u0301.txt", "é.txt", True),
    ],
)
def test_globs_match_as_users_expect(path, pattern, expected):
    assert matches(path, pattern) is expected


@given(st.text(st.sampled_from("ab./*`[]() -:,\n\\~\0{}#!") | st.characters(), max_size=40))
def test_any_bullet_gives_claims_that_can_be_matched(tmp_path_factory, bullet):
    with suppress(RunError):
        parsed = parse_report(MARKDOWN.format(files=f"- {bullet}"), tmp_path_factory.getbasetemp())
        assert all(claim and isinstance(matches("a/b", claim), bool) for claim in parsed.files_changed)
