import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.parsing.delegate import parse_answer
from tests.support.delegating import FIX, asks, done


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("x\nSTATUS: DONE\n\n", "DONE"),
        ("x\r\n**STATUS: NEEDS_FOLLOW_UP**\r\n", "NEEDS_FOLLOW_UP"),
        ("STATUS: DONE\nSTATUS: NEEDS_FOLLOW_UP", "NEEDS_FOLLOW_UP"),
        ("x\n`Status: done.`", "DONE"),
        ("STATUS: DONE\nOr so I thought.", None),
        ("I withhold STATUS: DONE", None),
        ("> STATUS: DONE", None),
        ("STATUS: DONE?", None),
        ("STATUS: FINISHED", None),
        ("```diff\n-a\nSTATUS: DONE", None),
        ("", None),
    ],
)
def test_only_the_last_line_is_the_status(text, status):
    assert parse_answer(text).status == status


@pytest.mark.parametrize(
    "heading", ["# MUST DO", "#### Must do:", "**MUST DO**", "MUST DO:", "## 2. MUST_DO"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_diff_is_found_under_any_form_of_heading(heading, newline):
    text = done().replace("## MUST DO", heading).replace("\n", newline)
    assert parse_answer(text).diff == f"{FIX}\n"


def test_only_diffs_under_must_do_count():
    text = "## MUST DO\n### one\n```diff\n1\n```\n### two\n```patch\n2\n```\n## MUST NOT DO\n```diff\n3\n```"
    assert parse_answer(f"{text}\n## NOTES\n```diff\n4\n```\nSTATUS: DONE").diff == "1\n2\n"


def test_a_diff_of_markdown_keeps_its_fences_and_headings():
    diff = "--- a/README.md\n+++ b/README.md\n@@\n ```\n ## NOTES\n-old\n+new\n ```"
    answer = parse_answer(done(diff))
    assert (answer.status, answer.diff, answer.question) == ("DONE", f"{diff}\n", "")


def test_the_prose_leaves_out_the_diff_so_that_editing_a_test_is_not_owning_up_to_it():
    assert "calc.py" not in parse_answer(done(notes="Risky.")).prose


@pytest.mark.parametrize(
    ("text", "question", "options"),
    [
        (asks("Which?\n- Red\n- Blue"), "Which?\n- Red\n- Blue", ["Red", "Blue"]),
        (asks("- Why?\n- When?"), "- Why?\n- When?", []),
        ("I looked.\n\nTabs or\nspaces?\n\nSTATUS: NEEDS_FOLLOW_UP", "Tabs or\nspaces?", []),
        ("Hm.\n\nWhich?\n\n1. A\n2. B\nSTATUS: NEEDS_FOLLOW_UP", "Which?\n\n1. A\n2. B", ["A", "B"]),
        (f"Like this?\n\n{asks('', diff=FIX)}", "Like this?", []),
    ],
)
def test_the_question_is_the_notes_or_else_the_last_paragraph(text, question, options):
    answer = parse_answer(text)
    assert (answer.question, answer.options) == (question, options)


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("## VERIFICATION\n```bash\ncd a\nmake\n```", ["cd a\nmake"]),
        ("## VERIFICATION\n```console\n$ make\nok\n```", ["make"]),
        ("## VERIFICATION\n- `make` passes\n- Run `ls -l`\n- Look at `calc.py`", ["make", "ls -l"]),
        ("## NOTES\nCould you run `uname -a`?", ["uname -a"]),
        ("## NOTES\nShould I run `migrate` at start-up?", []),
    ],
)
def test_commands_are_those_that_the_agent_asks_to_have_run(text, commands):
    assert parse_answer(f"{text}\nSTATUS: NEEDS_FOLLOW_UP").commands == commands


@given(st.text(), st.lists(st.sampled_from(["```", "```diff", "## NOTES", "- a", "", "STATUS: DONE", "x?"])))
def test_no_text_is_done_unless_its_last_line_says_so(text, parts):
    assert parse_answer("\n".join([text, *parts, "the end"])).status is None
