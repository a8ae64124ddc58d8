import sys

import pytest

import sayso
from sayso.model.errors import SaysoError, UsageError
from tests.support.model_server import Tool

SERVER = """
import json, sys
tool = {"name": "add", "inputSchema": {"type": "object", "properties": {"a": {}, "b": {}}}}
for line in sys.stdin:
    request = json.loads(line)
    given = request.get("params") or {}
    results = {
        "initialize": {
            "protocolVersion": given.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "sums", "version": "1"},
        },
        "tools/list": {"tools": [tool]},
        "tools/call": {"content": [{"type": "text", "text": str(sum(given.get("arguments", {}).values()))}]},
    }
    known = request["method"] in results
    answer = {"result": results[request["method"]]} if known else {"error": {"code": -32601, "message": "no"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


def test_the_result_is_the_tools_own_and_a_made_up_one_blocks(project, real_agent, tmp_path):
    (tmp_path / "server.py").write_text(SERVER)
    real_agent.add_mcp_server("sums", [sys.executable, "-S", tmp_path / "server.py"])
    project.configure(harnesses=[{"name": real_agent.name, "args": ["--would-be-refused"]}])
    real_agent.script(Tool("mcp__sums__add", {"a": 2, "b": 3}), *[{"ok": True, "result": "6"}] * 2)
    assert sayso.mcp_call("add", {"a": 2, "b": 3}) == 5
    with pytest.raises(SaysoError, match="no such call"):
        sayso.mcp_call("add", {"a": 2, "b": 3})


def test_the_command_prints_the_result_and_passes_no_interactive_arguments(project):
    project.agent(("[ $# = 0 ] || exit 1", '{"ok": true, "result": {"key": "A-1"}}'))
    project.configure(harnesses=[project.config["harnesses"][0] | {"args": ["--interactive"]}])
    done = project.sayso("mcp-call", "find", "--arguments", '{"q": "x"}', "--json")
    assert (done.returncode, done.json) == (0, {"ok": True, "result": {"key": "A-1"}})
    assert project.calls()[0][0] == "mcp"
    assert '{"q": "x"}' in project.prompts()[0]


@pytest.mark.parametrize(
    "turn", ['{"ok": false, "error": "denied"}', "Done!", "", ("exit 1", '{"ok": true}')]
)
def test_any_failure_blocks(project, turn):
    project.agent(turn)
    with pytest.raises(SaysoError):
        sayso.mcp_call("find")


@pytest.mark.parametrize("call", [{"harness": "cursor"}, {"arguments": [1]}, {"tool": "a`b\nc"}])
def test_wrong_usage_launches_nothing(project, call):
    project.agent('{"ok": true}')
    with pytest.raises(UsageError):
        sayso.mcp_call(**{"tool": "find"} | call)
    assert project.calls() == []
