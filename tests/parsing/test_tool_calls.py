import json
from pathlib import Path

import jsonschema
import pytest

from sayso.parsing.tool_calls import read_calls, schema
from tests.support.delegating import call

PUBLISHED = json.loads((Path(__file__).parents[2] / "docs" / "tool-calls.schema.json").read_text())


def test_the_published_schema_is_current():
    assert schema() == PUBLISHED, "run: make docs"


def test_every_tool_is_accepted_by_sayso_and_by_the_published_schema():
    calls = [
        call("team_send", to="lead", text="Hello"),
        call("ask_lead", question="Which?", context="Two ways", options=["a", "b"]),
        call("push_notification", message="x" * 200),
        call("todo_write", items=[{"subject": "Read", "activeForm": "Reading"}]),
        call("edit_file", path="f", old_string="a", new_string="", replace_all=True),
        call("write_file", path="f", content=""),
        call("run_bash", command="ls", timeout_ms=5, cwd="src"),
    ]
    jsonschema.validate(calls, PUBLISHED)
    accepted, rejection = read_calls([json.dumps(calls)])
    assert ([each.name for each in accepted], rejection) == ([each["tool"] for each in calls], None)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (call("delete_repo"), "delete_repo"),
        (call("push_notification", message="x" * 201), "200"),
        (call("team_send", to="lead"), "text"),
        (call("todo_write", items=[{}]), "subject"),
        (call("run_bash", command="ls", sudo=True), "sudo"),
        ({"command": "ls"}, "tool"),
    ],
)
def test_one_bad_call_rejects_the_block_and_says_why(bad, cause):
    calls = [call("team_send", to="lead", text="Fine"), bad]
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(calls, PUBLISHED)
    accepted, rejection = read_calls([json.dumps(calls)])
    assert accepted == []
    assert cause in rejection


@pytest.mark.parametrize("blocks", [["[{"], ["{}"], ["[]", "[]"], ["[" * 100_000]])
def test_anything_but_one_json_list_is_rejected(blocks):
    accepted, rejection = read_calls(blocks)
    assert accepted == []
    assert rejection
