"""Claude Code, through `claude -p`."""

import json
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sayso.files import write_atomically
from sayso.harnesses import probe
from sayso.harnesses.claude import sandbox, skills
from sayso.harnesses.claude.events import ClaudeEvents
from sayso.harnesses.protocol import Launch, TurnRequest
from sayso.harnesses.schema import strict_schema
from sayso.model.agent import Agent
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import UsageError
from sayso.parsing import data

SANDBOXED = True
OLDEST = "2.1.248"  # the first with `--restricted` and `client_composed`
TRIED = ("2.1.358",)

# Naming the tools leaves out those that start sub-agents, leave the tree, or ask a person who is not there.
_READ_TOOLS = ["Read", "Grep", "Glob", "Bash"]
_WRITE_TOOLS = [*_READ_TOOLS, "Edit", "Write", "NotebookEdit"]
_WEB_TOOLS = ["WebSearch", "WebFetch"]
# `--restricted` skips the user's settings, and these are how some users reach the model at all.
_CONNECTION = ("env", "model", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
_MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
# A claude.ai login brings the account's connectors (mail, Drive), which act outside the sandbox.
NO_CONNECTORS = {"disableClaudeAiConnectors": True}


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR", "").strip() or "~/.claude").expanduser()


def models(agent: Agent) -> list[str]:
    return ["opus", "sonnet", "haiku"]


def efforts(agent: Agent) -> list[str]:
    return ["low", "medium", "high", "xhigh", "max"]


def validate(agent: Agent) -> None:
    if agent.profile:
        raise UsageError(f"a profile is a Codex setting, which {agent.name} does not have")
    probe.require_version("claude", OLDEST)


def launch(agent: Agent, request: TurnRequest, temp: Path) -> Launch:
    thread = request.native_thread if request.thread else str(uuid.uuid4())
    env = {
        "SAYSO_THREAD": thread,
        "ENABLE_CLAUDEAI_MCP_SERVERS": "false",  # for builds that lack the setting
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",  # the project's instructions, not its hooks
    }
    powers = _powers(request, temp)
    write_atomically(temp / "settings.json", json.dumps(powers.settings | NO_CONNECTORS))
    options = {
        "input-format": "stream-json",
        "output-format": "stream-json",
        "resume" if request.thread else "session-id": thread,
        "permission-mode": powers.mode,
        "add-dir": request.repo.root,
        "settings": temp / "settings.json",
        "append-system-prompt": request.role != "mcp" and skills.offer(request.repo.root),
        "model": agent.model,
        "effort": agent.effort,
        "json-schema": request.schema and json.dumps(strict_schema(request.schema)),
    }
    argv = ["claude", "-p", "--verbose", *powers.flags, "--tools", ",".join(powers.tools)]
    argv += [f"--{name}={value}" for name, value in options.items() if value]
    # Without client_composed, an `@path` or a leading `/command` in the prompt would be acted on.
    message = {
        "type": "user",
        "message": {"role": "user", "content": request.prompt},
        "client_composed": True,
    }
    events = ClaudeEvents(request.thread, request.spent)
    return Launch(argv, f"{json.dumps(message)}\n", env | powers.env, events, sandbox.PLACEHOLDERS)


class _Powers(NamedTuple):
    mode: str
    tools: list[str]
    flags: list[str]
    settings: dict[str, Any]
    env: dict[str, str]


def _powers(request: TurnRequest, temp: Path) -> _Powers:
    """What the turn may do: call the user's MCP tools, read, or write inside the sandbox."""
    web = _WEB_TOOLS if request.web else []
    settings: dict[str, Any] = {
        "permissions": {"allow": web, "deny": sandbox.read_denials(request.unreadable())}
    }
    if request.role == "mcp":
        settings["permissions"]["allow"] = _mcp_servers(request.repo.root)
        return _Powers("dontAsk", web, ["--setting-sources=user"], settings, {})
    if request.access == "read":
        settings |= {key: value for key, value in _user_settings().items() if key in _CONNECTION}
        return _Powers("dontAsk", _READ_TOOLS + web, ["--restricted", "--strict-mcp-config"], settings, {})
    settings["sandbox"], env = sandbox.prepare(request, temp)
    # Else it refuses, even inside its sandbox, what it cannot analyse: a loop, `$?`, many a chain.
    if not _excludes_commands():
        settings["permissions"]["allow"] = [*web, "Bash"]
    return _Powers("acceptEdits", _WRITE_TOOLS + web, ["--setting-sources=user"], settings, env)


def login(agent: Agent) -> Diagnosis:
    result = probe.ask("claude", "auth", "status")
    if result.returncode:
        return Diagnosis("claude login", False, "not logged in", "Run `claude auth login`")
    status: dict[str, Any] = {}
    with suppress(ValueError, TypeError):
        status = dict(json.loads(result.stdout))
    return Diagnosis("claude login", True, f"billed to {_account(status)}")


def _account(status: dict[str, Any]) -> str:
    if status.get("apiProvider", "firstParty") != "firstParty":
        return f"your {status['apiProvider']} account"
    if source := status.get("apiKeySource"):  # under -p, a key wins over a subscription without a question
        return f"the API key from {source}, and not to a subscription"
    if plan := status.get("subscriptionType"):
        return f"your Claude {plan} subscription"
    return f"your login ({status.get('authMethod', 'of an unknown kind')})"


def conversation_files(thread: str) -> list[Path]:
    return sorted(home().glob(f"projects/*/{thread}*"))


def diagnose(agent: Agent) -> list[Diagnosis]:
    fault = sandbox.fault()
    return [
        probe.version("claude", TRIED),
        login(agent),
        Diagnosis("claude sandbox", not fault, fault or "starts", sandbox.remedy() if fault else ""),
    ]


def _user_settings() -> dict[str, Any]:
    return _settings_in(home() / "settings.json")


def _settings_in(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):  # Claude Code passes over a broken file too
        return dict(data.load_json(data.read(path), path))
    return {}


def _excludes_commands() -> bool:
    """Whether a setting lets some commands out of the sandbox. Those must not be approved in advance."""
    files = [home() / "settings.json", home() / "remote-settings.json"]
    for folder in map(Path, _MANAGED):
        files += [folder / "managed-settings.json", *folder.glob("managed-settings.d/*.json")]
    for path in files:
        own = _settings_in(path).get("sandbox")
        if isinstance(own, dict) and (own.get("excludedCommands") or own.get("enabled") is False):
            return True
    return False


def _mcp_servers(root: Path) -> list[str]:
    """The user's servers as permission rules, which have no wildcard for a server's name."""
    listing = probe.ask("claude", "--setting-sources=user", "mcp", "list", cwd=root).stdout
    names = re.findall(r"^(.+?): .* - ", listing.decode(errors="replace"), re.MULTILINE)
    return [f"mcp__{re.sub(r'[^A-Za-z0-9_-]', '_', name)}" for name in names]
