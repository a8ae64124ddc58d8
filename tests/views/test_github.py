from markdown_it import MarkdownIt

from sayso.model.record import Record
from sayso.model.verdict import CheckSummary, Finding, TestRow
from sayso.views import github

HOSTILE = "a|b <img src=x> [x](http://y) @all\n::error::forged\n```\n# Heading"


def record():
    finding = Finding(
        code="test-bent", level="suspect", message=HOSTILE, path="a,b:c.py", line=4, detail=HOSTILE
    )
    return Record(
        verdict="suspect",
        findings=[finding],
        checks=[CheckSummary(command=HOSTILE)],
        tests=[TestRow(name=HOSTILE)],
    )


def test_a_finding_is_one_annotation_at_its_place():
    [annotation] = github.annotations(record())
    assert annotation.startswith("::error file=a%2Cb%3Ac.py,line=4,title=sayso%3A test-bent::a|b")
    assert "\n" not in annotation


def test_outside_text_stays_text_in_the_summary():
    page = MarkdownIt("commonmark").enable("table").render(github.summary(record()))
    assert not any(tag in page for tag in ("<img", "<a ", "<h1"))
    assert (page.count("<table>"), page.count("<td>")) == (2, 10)
