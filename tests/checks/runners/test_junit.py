import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.checks.runners.junit import Scanner
from tests.support.tools import need

REPORT = b"""<?xml version="1.0"?>
<testsuites><testsuite name="calc" file="CalcTest.java">
  <testcase name="adds[1]" line="7"/>
  <testcase name="divides"><error type="ArithmeticException" message="by zero">trace</error></testcase>
  <testcase name="later"><skipped/><system-out>\x1b[33m</system-out></testcase>
</testsuite></testsuites>
"""


@pytest.mark.parametrize("destination", ["", "--reporter-option output=reports/out.xml"])
def test_a_real_runners_xml_is_read_from_its_output_or_a_file(tree, destination):
    tree.write(
        {
            "test/calc.js": """
                describe("add", () => {
                  it("passes", () => { console.log("<testsuite is only a word here"); });
                  it("fails", () => { throw new Error("want 1"); });
                  it("later");
                });
                """
        }
    )
    # Out of the hooks' reach, mocha is any runner that writes XML.
    ran = tree.check(f"env -u NODE_OPTIONS {need('node')} {need('mocha')} --reporter xunit {destination}")
    assert ran.outcomes == {
        "test/calc.js::add::passes": "pass",
        "test/calc.js::add::fails": "fail",
        "test/calc.js::add::later": "skip",
    }
    assert ran.seen.runners == ["junit"] and ran.test("add::fails").message.startswith("want 1")


def test_only_a_report_that_the_check_wrote_counts(tree):
    tree.write({"old.xml": REPORT.decode()})
    assert tree.check("true").seen.tests == []
    ran = tree.check("cp old.xml new.xml")
    assert ran.test("calc::adds", "1").line == 7
    assert ran.test("calc::divides").message == "ArithmeticException: by zero\ntrace"


def test_a_class_name_leads_to_its_file(tree):
    report = '<testsuite><testcase classname="org.shop.CartTest$Empty" name="total"/></testsuite>'
    tree.write({"report": report, "test/org/shop/CartTest.java": "", "test/org/old/CartTest.java": ""})
    assert [test.path for test in tree.check("cat report").seen.tests] == ["test/org/shop/CartTest.java"]


@given(st.integers(1, 80), st.binary(max_size=40), st.sampled_from([b"", b"<testsuite!", b"<testsuite a b>"]))
def test_reports_are_found_among_noise_however_the_stream_is_cut(size, noise, decoy):
    stream, scanner = noise + decoy + REPORT + noise + REPORT, Scanner()
    for start in range(0, len(stream), size):
        scanner.feed(stream[start : start + size])
    assert [[test.outcome for test in report] for report in scanner.reports] == [["pass", "fail", "skip"]] * 2


@pytest.mark.parametrize("opening", [b"", b"<testsuite name='", b"<testsuite><testcase name='a'><failure>"])
def test_memory_stays_flat_on_endless_output(opening):
    scanner, chunk = Scanner(), b"x" * (1 << 16)
    tracemalloc.start()
    scanner.feed(opening)
    for _ in range(1000):
        scanner.feed(chunk)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 << 20
