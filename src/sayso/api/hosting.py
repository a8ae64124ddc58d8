"""Setting Codex up as a host, and what people who come from the-loop need."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso import config as settings
from sayso.api.common import PathLike, open_project, resolve
from sayso.git.repo import Repo
from sayso.model.errors import UsageError
from sayso.runs.run import Watcher

if TYPE_CHECKING:
    from sayso.config.migrate import Migration
    from sayso.hosting.codex.setup import Preparation

_THE_LOOP = ".the-loop/cli-config.yaml"


def host_prepare(folder: PathLike, *, cwd: PathLike | None = None) -> "Preparation":
    """Give Codex sayso's instructions, its Stop hook and trust for one checkout."""
    from sayso.hosting.codex.setup import prepare

    return prepare(resolve(cwd, folder))


def migrate_config(file: PathLike | None = None, *, cwd: PathLike | None = None) -> "Migration":
    """Move `routing.harnessArgs` onto the declared harnesses, keeping comments and a backup."""
    from sayso.config.migrate import migrate

    named = file or os.environ.get("SAYSO_CONFIG")
    return migrate(resolve(cwd, named) if named else _usual_config(cwd))


def _usual_config(cwd: PathLike | None) -> Path:
    try:
        root = Repo.discover(cwd).root
    except UsageError:
        root = Path(cwd or ".").resolve()
    places = [root / settings.FILE_NAME, settings.user_file(), root / _THE_LOOP, Path.home() / _THE_LOOP]
    present = [path for path in places if path.is_file()]
    if not present:
        raise UsageError(f"no config to migrate; name a FILE. Looked for {', '.join(map(str, places))}")
    return next((path for path in present if b"harnessArgs" in path.read_bytes()), present[0])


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
    from sayso.hosting.tool_call import call_tool

    if not re.fullmatch(r"[\w.:/-]+", tool):
        raise UsageError(f"{tool!r} is not the name of a tool")
    if not isinstance(arguments, dict | None):
        raise UsageError('the arguments must be a JSON object, such as {"query": "text"}')
    project = open_project(cwd, watcher)
    agent = harnesses.choose(project.config, harness, timeout=timeout)
    return call_tool(agent, project.repo, tool, arguments or {})
