import pytest

from sayso.model.checks import TestResult as Result
from tests.support.tools import need

RUNNERS = {
    "minitest": (
        'require "minitest/autorun"',
        "_({}).must_equal 1",
        "ruby -e 'Dir[%q(./spec/*.rb)].sort.each { |file| require file }'",
    ),
    "rspec": ("", "expect({}).to eq 1", "rspec"),
}


@pytest.fixture(params=RUNNERS)
def run(request, tree):
    header, claim, command = RUNNERS[request.param]
    need(command.split()[0])

    def check(files, **plan):
        claims = {"holds": claim.format(1), "fails": claim.format(2)}
        for name, text in files.items():
            tree.write({f"spec/{name}_spec.rb": f"{header}\n{text % claims}\n"})
        return tree.check(command, **plan)

    return check


def test_a_file_that_does_not_load_fails_the_run_and_stops_no_other(run):
    ran = run(
        {"a": "describe(Missing) {}", "b": 'describe("b") { it("naïve \\"x\\"") { %(holds)s } }'}, canary=True
    )
    assert ran.outcomes == {"spec/a_spec.rb::": "unloaded", 'spec/b_spec.rb::b::naïve "x"': "pass"}
    assert (ran.code, ran.test("").missing, ran.seen.canary) == (1, ("Missing",), "failed")


def test_only_chosen_tests_run(run):
    chosen = Result(id="", runner="", path="spec/a_spec.rb", name="a::é😀", outcome="pass")
    ran = run({"a": 'describe("a") { it("é😀") { %(fails)s }; it("other") { %(holds)s } }'}, only=[chosen])
    assert (ran.code, ran.outcomes) == (0, {"spec/a_spec.rb::a::é😀": "fail"})


def test_an_exit_in_a_test_is_seen(run):
    ran = run({"a": 'describe("a") { it("leaves") { exit!(0) } }'})
    assert ran.outcomes == {"spec/a_spec.rb::a::leaves": "fail"} and ran.seen.unfinished


def test_the_tests_get_no_library_and_no_variable_from_the_hooks(run):
    ran = run({"a": 'describe("a") { it("is plain") { raise if defined?(JSON) || ENV["RUBYOPT"] } }'})
    assert ran.outcomes == {"spec/a_spec.rb::a::is plain": "pass"}
