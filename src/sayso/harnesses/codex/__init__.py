"""Codex CLI, through `codex exec`."""

import json
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.files import temp_variables, write_atomically
from sayso.harnesses import probe
from sayso.harnesses.codex.events import CodexEvents
from sayso.harnesses.environment import KEY_NAME, hidden_from_commands
from sayso.harnesses.protocol import Launch, TurnRequest
from sayso.harnesses.schema import strict_schema
from sayso.model.agent import Agent
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import RunError, UsageError
from sayso.parsing import data
from sayso.sandbox.codex import PROFILE, profile
from sayso.sandbox.remedies import remedy

SANDBOXED = True
OLDEST = "0.173.0"
PAUSES = (5.0, 30.0, 90.0, 180.0)  # Codex retries for seconds only, and a busy model not at all
TRIED = ("0.173.0", "0.177.4")
_PROFILE_SUFFIX = ".config.toml"
_BUILT_IN = {"read-only": ":read-only", "workspace-write": ":workspace"}  # the profile for each mode
_FULL_ACCESS = ":danger-full-access"
# These act outside the sandbox: on a ChatGPT account's connectors (mail, Drive), the browser and the desktop.
_ACCOUNT_FEATURES = ("apps", "browser_use", "browser_use_external", "in_app_browser", "computer_use")
NO_CONNECTORS = [word for name in _ACCOUNT_FEATURES for word in ("-c", f"features.{name}=false")]


def home() -> Path:
    """Where Codex keeps its config, login and conversations."""
    return Path(os.environ.get("CODEX_HOME", "").strip() or "~/.codex").expanduser().absolute()


class _Level(Struct):
    effort: str


class _Model(Struct):
    slug: str
    priority: int = 0
    visibility: str = "list"
    supported_reasoning_levels: list[_Level] = []


class _Catalogue(Struct):
    models: list[_Model] = []


def _catalogue() -> list[_Model]:
    """Codex's models, its default first. The command is unofficial, so no answer is no error."""
    with suppress(ValueError):
        found = msgspec.json.decode(probe.ask("codex", "debug", "models").stdout, type=_Catalogue)
        return sorted(found.models, key=lambda model: (model.visibility != "list", model.priority))
    return []


def models(agent: Agent) -> list[str]:
    return [model.slug for model in _catalogue() if model.visibility == "list"]


def efforts(agent: Agent) -> list[str]:
    name = agent.model or _user_settings(agent).get("model")
    model = next((model for model in _catalogue() if name in (model.slug, None)), None)
    return [level.effort for level in model.supported_reasoning_levels] if model else []


def validate(agent: Agent) -> None:
    profiles = sorted(path.name.removesuffix(_PROFILE_SUFFIX) for path in home().glob(f"*{_PROFILE_SUFFIX}"))
    if agent.profile and agent.profile not in profiles:
        raise UsageError(
            f"Codex has no profile {agent.profile!r}. Create {home() / agent.profile}{_PROFILE_SUFFIX}"
            + (f", or choose one of {', '.join(profiles)}" if profiles else "")
        )
    probe.require_version("codex", OLDEST)


def launch(agent: Agent, request: TurnRequest, temp: Path) -> Launch:
    _require_sandbox(request.repo.root, request.owner or str(temp))
    argv = ["codex", "exec", "--json", "--cd", str(request.repo.root), *NO_CONNECTORS]
    argv += [
        f"--{flag}={value}" for flag, value in (("model", agent.model), ("profile", agent.profile)) if value
    ]
    env = {"CODEX_HOME": str(home())} if "CODEX_HOME" in os.environ else {}
    settings = _settings(agent, request)
    if request.access == "write":
        allowance, own = request.allowance(temp), _user_settings(agent).get("sandbox_workspace_write", {})
        argv += [f"--add-dir={path}" for path in (*allowance.write, *own.get("writable_roots", []))]
        env |= allowance.env
        # Its rules name hosts and not ports, so one granted port would open all of the machine's.
        network = request.grants.network or own.get("network_access") is True
        argv += profile(":workspace", {":slash_tmp": "read"}, request.unreadable(), network)
    else:
        (temp / "work").mkdir()  # under zsh, even a here-document needs a file
        argv += profile(":read-only", {str(temp / "work"): "write"}, request.unreadable(), network=False)
    env |= temp_variables(temp / "work")
    for key, value in settings.items():
        argv += ["-c", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    if request.schema:
        write_atomically(temp / "schema.json", json.dumps(strict_schema(request.schema)))
        argv += ["--output-schema", str(temp / "schema.json")]
    # A resumed turn forgets its flags, and accepts them only before this word.
    argv += ["resume", request.native_thread] if request.thread else []
    events = CodexEvents(home() / "sessions", request.thread, request.spent)
    retries_are_off = _provider(agent)[1].get("request_max_retries") == 0
    pauses = () if retries_are_off else PAUSES
    return Launch([*argv, "-"], request.prompt, env, events, (".codex", ".agents", ".aws"), pauses)


def hiding(agent: Agent, paths: list[Path]) -> list[str]:
    """Options that keep the sandbox which the user has set, and hide `paths` in it. Full access has none."""
    own = _user_settings(agent)
    mode = own.get("sandbox_mode", "workspace-write")
    base = own.get("default_permissions") or _BUILT_IN.get(mode, _FULL_ACCESS)
    if base == _FULL_ACCESS or not paths:
        return []
    writing = own.get("sandbox_workspace_write", {}) if base == ":workspace" else {}
    access = dict.fromkeys(writing.get("writable_roots", []), "write")
    access |= {":slash_tmp": "read"} if writing.get("exclude_slash_tmp") else {}
    access |= {":tmpdir": "read"} if writing.get("exclude_tmpdir_env_var") else {}
    options = profile(base, access, paths, writing.get("network_access"))
    return [*options, "-c", f'default_permissions="{PROFILE}"']


def conversation_files(thread: str) -> list[Path]:
    return sorted(home().glob(f"sessions/*/*/*/rollout-*{thread}.*"))


def diagnose(agent: Agent) -> list[Diagnosis]:
    fault = _sandbox_fault(None)
    return [
        probe.version("codex", TRIED),
        login(agent),
        Diagnosis("codex sandbox", not fault, fault or "starts", remedy() if fault else ""),
    ]


def _settings(agent: Agent, request: TurnRequest) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "default_permissions": PROFILE,
        # For a version in which a mode outranks the profile, so that the user's own mode never does.
        "sandbox_mode": "workspace-write" if request.access == "write" else "read-only",
        "agents.enabled": False,
        "features.multi_agent_v2": False,
        "features.unbounded_connection_retries": False,
        "web_search": "live" if request.web else "disabled",
    }
    # Codex's own filter for keys has no exceptions, and a list of ours would replace the user's.
    hidden = list(filter(str.isidentifier, hidden_from_commands(request.grants)))
    if not any(map(KEY_NAME.search, request.grants.env)):
        settings["shell_environment_policy.ignore_default_excludes"] = False
        hidden = [name for name in hidden if not KEY_NAME.search(name)]
    settings |= {f"shell_environment_policy.set.{name}": "" for name in hidden}
    if request.role != "mcp":  # no person is there to ask, so every request to leave the sandbox is refused
        settings |= {"approval_policy": "never", "approvals_reviewer": "user"}
    if agent.effort:
        settings["model_reasoning_effort"] = agent.effort
    return settings


def _user_settings(agent: Agent) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    own = [home() / f"{agent.profile}{_PROFILE_SUFFIX}"] if agent.profile else []
    for path in (Path("/etc/codex/config.toml"), home() / "config.toml", *own):
        with suppress(OSError, ValueError):  # Codex itself says what is wrong with its files
            settings |= data.load_toml(data.read(path), path)
    return settings


@lru_cache
def _require_sandbox(root: Path, _run: str) -> None:
    """Once it has started, the run's later turns in this process do not try again."""
    if fault := _sandbox_fault(root):
        raise RunError(f"the sandbox of Codex cannot start: {fault}. {remedy()}")


def _sandbox_fault(cwd: Path | None) -> str | None:
    """A turn whose sandbox cannot start is paid for, and ends as if all were well."""
    return probe.complaint(probe.ask("codex", "sandbox", "--", "true", cwd=cwd))


def _provider(agent: Agent) -> tuple[str, dict[str, Any]]:
    settings = _user_settings(agent)
    name = settings.get("model_provider", "openai")
    return name, settings.get("model_providers", {}).get(name, {})


def login(agent: Agent) -> Diagnosis:
    name, provider = _provider(agent)
    if key := provider.get("env_key") or ("CODEX_API_KEY" if os.environ.get("CODEX_API_KEY") else None):
        if not os.environ.get(key):
            return Diagnosis("codex login", False, f"{key} is not set", f"Set {key}")
        return Diagnosis("codex login", True, f"billed to the API key from {key}, and not to a subscription")
    if name != "openai" and not provider.get("requires_openai_auth"):
        return Diagnosis("codex login", True, f"served by the provider {name}, with no login")
    status = probe.ask("codex", "login", "status")
    if fault := probe.complaint(status):
        return Diagnosis("codex login", False, fault, "Run `codex login`")
    is_plan = b"ChatGPT" in status.stdout + status.stderr
    account = "your ChatGPT plan" if is_plan else "the key that you gave `codex login`"
    return Diagnosis("codex login", True, f"billed to {account}")
