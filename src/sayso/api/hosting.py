"""Setting Codex up as a host, and calling an agent's own MCP tools."""

import re
from typing import TYPE_CHECKING, Any

from sayso.flows.shared.project import PathLike, open_project, resolve
from sayso.model.errors import UsageError
from sayso.runs.run import Watcher

if TYPE_CHECKING:
    from sayso.harnesses.codex.setup import Preparation


def host_prepare(folder: PathLike, *, cwd: PathLike | None = None) -> "Preparation":
    """Give Codex sayso's instructions, its Stop hook and trust for one checkout."""
    from sayso.harnesses.codex.setup import prepare

    return prepare(resolve(cwd, folder))


def mcp_call(
    tool: str,
    arguments: dict[str, Any] | None = None,
    *,
    harness: str | None = None,
    timeout: float | None = None,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Any:
    """Have a harness call one of its own MCP tools in a single turn, and give the result."""
    from sayso import harnesses
    from sayso.harnesses.tool_call import call_tool

    if not re.fullmatch(r"[\w.:/-]+", tool):
        raise UsageError(f"{tool!r} is not the name of a tool")
    if not isinstance(arguments, dict | None):
        raise UsageError('the arguments must be a JSON object, such as {"query": "text"}')
    project = open_project(cwd, watcher)
    agent = harnesses.choose(project.config, harness, timeout=timeout)
    return call_tool(agent, project.repo, tool, arguments or {})
