"""A package's build script runs only for a check that needs it."""

import json

import pytest

import sayso

TEST = 'require("node:test")("adds", () => require("node:assert").equal(require("./%s/a.js")(2, 1), 3));\n'


def judged(project, imported):
    scripts = {"build": "echo BUILDING && mkdir -p dist && cp src/a.js dist", "test": "node --test"}
    files = {"package.json": json.dumps({"main": "dist/a.js", "scripts": scripts}), ".gitignore": "dist/\n"}
    project.commit(files | {"src/a.js": "module.exports = (a, b) => a - b;\n", "a.test.js": TEST % imported})
    project.write({"src/a.js": "module.exports = (a, b) => a + b;\n"})
    record = sayso.check()
    logs = "".join(log.read_text() for log in (project.repo.home / "runs").rglob("*new-code*.log"))
    return record, logs


def test_a_suite_that_runs_on_sources_is_not_built_for_on_the_final_tree(project):
    record, logs = judged(project, "src")
    assert (record.verdict, record.checks[0].build) == ("proven", None)
    assert "adds" in logs and "BUILDING" not in logs


@pytest.mark.parametrize(
    ("configured", "verdict", "build"), [(None, "proven", "npm run build"), (False, "unproven", None)]
)
def test_a_suite_that_needs_the_build_gets_it_unless_that_is_turned_off(project, configured, verdict, build):
    project.configure(build=configured)
    record, _ = judged(project, "dist")
    assert (record.verdict, record.checks[0].build) == (verdict, build)
