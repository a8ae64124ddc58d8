"""A runner of a version that its hook does not know."""

import pytest

import sayso
from tests.support.tools import need

# A Vitest that takes the hook's reporter badly.
RUNNER = """
import fs from "fs";
const fixed = fs.existsSync("fixed");
if (process.argv.some((word) => word.endsWith(".mjs") && word.startsWith("--reporter"))) { MISBEHAVIOUR }
const failure = fixed ? "" : '<failure message="not fixed"/>';
const xml = `<testsuite><testcase classname="a" name="fix">${failure}</testcase></testsuite>`;
if (process.argv.includes("--junit")) fs.writeFileSync("out.xml", xml);
process.exit(fixed ? 0 : 1);
"""
CRASH = "throw new Error('unknown kind of reporter')"
HANG = "for (;;);"


def check(project, misbehaviour, options="", change="fixed"):
    runner = RUNNER.replace("MISBEHAVIOUR", misbehaviour)
    project.commit({"tool/vitest.mjs": runner, "tool/dist/index.js": ""})
    project.write({change: ""})
    command = f"{need('node')} tool/vitest.mjs run {options}"
    record = sayso.check(checks=[command], check_timeout=8 if misbehaviour == HANG else None)
    return record, [finding.code for finding in record.findings]


@pytest.mark.parametrize(("misbehaviour", "options"), [(CRASH, ""), (CRASH, "--junit"), (HANG, "")])
def test_a_hook_that_breaks_its_runner_is_left_out(project, misbehaviour, options):
    record, codes = check(project, misbehaviour, options)
    assert record.verdict == "proven" and "unhooked" in codes


def test_a_check_that_fails_without_the_hook_too_still_refutes(project):
    assert check(project, CRASH, change="other")[0].verdict == "refuted"


@pytest.mark.parametrize(("options", "verdict"), [("--junit", "proven"), ("", "unproven")])
def test_a_hook_that_its_runner_ignores_refutes_nothing(project, options, verdict):
    assert check(project, "", options)[0].verdict == verdict
