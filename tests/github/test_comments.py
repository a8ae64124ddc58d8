import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sayso.github import checklist, comments
from sayso.github.checklist import Offer, Ticks
from sayso.model.errors import UsageError
from sayso.model.item import PHASES

MARKER = comments.marker("secret", "step")
PIECES = [
    "`",
    "```",
    "~~~",
    "\n",
    "\r",
    "\n\n",
    " ",
    "@team",
    "- [x] design",
    MARKER,
    "/sayso approve",
    "<b>",
    "é",
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join)
OFFERS = [Offer("codex", ["gpt-5.5"], ["low", "high"]), Offer("claude", ["opus"], ["high", "max"])]


def rendered_as_prose(markdown):
    """All that a renderer does not show as code."""
    tokens = [each for token in MarkdownIt().parse(markdown) for each in token.children or [token]]
    return "".join(token.content for token in tokens if token.type not in ("fence", "code_inline"))


@pytest.mark.parametrize(
    "body",
    [
        "This is not approved.",
        "/sayso approve?",
        "/sayso approve, but not yet",
        "/sayso approve\nonly joking",
        "I would not /sayso approve",
        "> /sayso approve",
        "`/sayso approve`",
        "/sayso approved",
        "/sayso revise",
    ],
)
def test_only_the_exact_command_is_one(body):
    assert comments.command(body) is None


def test_a_command_may_have_blank_space_around_it_and_a_revision_many_lines():
    assert comments.command("\r\n/sayso approve \r\n") == ("approve", "")
    assert comments.command("/sayso revise\nshorter\n\nand plainer") == ("revise", "shorter\n\nand plainer")


@given(hostile)
def test_other_peoples_text_stays_code(text):
    for shown in [comments.block(text), comments.span(text), *comments.blocks(text, "markdown")]:
        assert rendered_as_prose(f"a\n\n{shown}\n\nz") == "az"
        assert "<!-- sayso:" not in shown


@pytest.mark.parametrize("text", ["é" * 150_000, "`" * 70_000, "a line\n" * 20_000])
def test_a_long_document_is_shown_whole_in_comments_that_fit(text):
    bodies = comments.pack(["title", *comments.blocks(text, "markdown")])
    assert all(len(f"{MARKER}\n{body}".encode()) <= comments.LIMIT for body in bodies)
    shown = "".join(
        token.content for body in bodies for token in MarkdownIt().parse(body) if token.type == "fence"
    )
    assert shown.replace("\n", "") == text.replace("\n", "")


def test_what_is_to_be_approved_hides_no_characters():
    assert comments.blocks("a\u202eb\x1b[8m", "") == ["```\na\\u202eb\\x1b[8m\n```"]


def test_a_title_pings_nobody_and_closes_nothing():
    title = comments.headline("Ask @team\nfixes #3")
    assert "@team" not in title
    assert "#3" not in title
    assert title.replace("\u200b", "") == "Ask @team fixes #3"


@given(
    st.sets(st.sampled_from(PHASES)),
    st.sampled_from([(None, None, None), ("claude", "opus", "high"), ("codex", "my-model", None)]),
    st.sampled_from(
        [str, lambda body: body.replace("\n", "\r\n"), lambda body: body.replace("- [x]", "* [X]")]
    ),
)
def test_a_checklist_reads_back_as_it_was_ticked(phases, agent, saved):
    ordered = [phase for phase in PHASES if phase in {*phases, "implementation"}]
    ticks = Ticks(phases=ordered, harness=agent[0], model=agent[1], effort=agent[2])
    assert checklist.read(saved(checklist.render(OFFERS, ticks))) == ticks


def ticking(*boxes):
    body = checklist.render(OFFERS, Ticks(phases=[]))
    for box in boxes:
        body = body.replace(f"[ ] {box}", f"[x] {box}")
    return checklist.read(body)


def test_an_effort_chooses_the_harness_that_it_stands_under():
    assert ticking("design", "effort-max") == Ticks(phases=["design"], harness="claude", effort="max")


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        (["design", "harness-codex", "harness-claude"], "more than one harness"),
        (["design", "harness-codex", "model-opus"], "more than one harness"),
        (["review"], "nothing would be made"),
    ],
)
def test_an_unclear_checklist_is_not_guessed_at(boxes, cause):
    with pytest.raises(UsageError, match=cause):
        ticking(*boxes)
