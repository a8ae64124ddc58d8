"""From the config and the user's words to one agent. A name is never replaced by another."""

import math
import os
import shutil
from contextlib import suppress
from pathlib import Path

from sayso.harnesses.environment import enclosing_sandbox
from sayso.harnesses.protocol import PROGRAMS, THREAD_ID, harness_of
from sayso.model.agent import TURN_TIMEOUT, Agent
from sayso.model.config import Config, HarnessConfig
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import SaysoError, UsageError

_NONE_FOUND = f"no agent found on PATH. Install {' or '.join(PROGRAMS)}, or declare a `command` harness"


def choose(
    config: Config,
    name: str | None = None,
    model: str | None = None,
    effort: str | None = None,
    *,
    timeout: float | None = None,
    profile: str | None = None,
    prefer: str | None = None,
) -> Agent:
    """The harness named; else `prefer`, if it is installed; else the default. UsageError if it cannot run."""
    entry = _entry(config, name or _default(config, prefer))
    agent = _agent(entry)
    agent.model = model or agent.model
    agent.profile = profile or agent.profile
    agent.effort = effort.lower() if effort else None
    agent.timeout = TURN_TIMEOUT if timeout is None else timeout
    if not 0 < agent.timeout < math.inf:  # JSON cannot hold infinity
        raise UsageError(f"the timeout must be finite and more than 0 seconds, not {agent.timeout:g}")
    if sandboxed(agent) and (cause := enclosing_sandbox()):
        raise UsageError(cause)
    if not _is_installed(entry):
        raise UsageError(f"harness {entry.name} needs {_executable(entry)}, which is not on PATH")
    harness_of(agent).validate(agent)
    if agent.effort and (offered := efforts(agent)) and agent.effort not in offered:
        subject = agent.model or f"the default model of {agent.name}"
        raise UsageError(f"{subject} has no effort {effort!r}. Choose one of {', '.join(offered)}")
    return agent


def installed(config: Config) -> list[str]:
    """The names of the harnesses that can run here, the default first."""
    entries = sorted(_declared(config), key=lambda entry: not entry.default)
    return [entry.name for entry in entries if _is_installed(entry)]


def models(agent: Agent) -> list[str]:
    """The models to offer for this harness. Others may be named too."""
    return harness_of(agent).models(agent)


def efforts(agent: Agent) -> list[str]:
    """The efforts that the agent's model offers, lowest first; none where the program does not tell."""
    return harness_of(agent).efforts(agent)


def sandboxed(agent: Agent) -> bool:
    """Whether the program confines the commands that its model runs."""
    return harness_of(agent).SANDBOXED


def payer(agent: Agent) -> str | None:
    """A line that says which login pays for the agent's turns."""
    with suppress(SaysoError):  # the turn itself says what is wrong with the program
        login = harness_of(agent).login(agent)
        if login and login.ok:
            return f"{agent.name} is {login.detail}"
    return None


def conversation_files(agent: Agent, thread: str) -> list[Path]:
    return harness_of(agent).conversation_files(thread) if THREAD_ID.fullmatch(thread) else []


def diagnose(config: Config) -> list[Diagnosis]:
    """Each agent's version, login and sandbox. Of undeclared agents, one is enough."""
    names = [entry.name for entry in config.harnesses] or installed(config)
    found = [] if names else [Diagnosis("agents", False, *_NONE_FOUND.split(". "))]
    for name in names:
        try:
            agent = choose(config, name)
            found += harness_of(agent).diagnose(agent)
        except SaysoError as error:
            cause, _, remedy = str(error).partition(". ")
            found.append(
                Diagnosis(name, False, cause, remedy or "Install it, or mend its entry in `harnesses`")
            )
    return found


def _declared(config: Config) -> list[HarnessConfig]:
    return config.harnesses or [HarnessConfig(name=name) for name in PROGRAMS]


def _default(config: Config, prefer: str | None) -> str:
    usable = installed(config)
    if prefer and prefer in usable:
        return prefer
    if config.harnesses:
        return next((entry for entry in config.harnesses if entry.default), config.harnesses[0]).name
    if not usable:
        raise UsageError(_NONE_FOUND)
    return usable[0]


def _entry(config: Config, name: str) -> HarnessConfig:
    entries = _declared(config)
    for spelling in (name, name.lower()):
        if entry := next((entry for entry in entries if spelling in (entry.name, entry.name.lower())), None):
            return entry
    known = ", ".join(entry.name for entry in entries)
    raise UsageError(f"unknown harness {name!r}. Choose one of {known}, or declare it under `harnesses`")


def _agent(entry: HarnessConfig) -> Agent:
    program = "command" if entry.command else next((each for each in PROGRAMS if each == entry.name), None)
    if program is None:
        raise UsageError(
            f"harness {entry.name} has no `command`. Give it one; "
            "if the repository's sayso.yaml has it already, accept that file with `sayso trust`"
        )
    return Agent(
        name=entry.name,
        program=program,
        command=[_executable(entry), *entry.command[1:]] if entry.command else [],
        model=entry.default_model,
        profile=entry.profile,
    )


def _executable(entry: HarnessConfig) -> str:
    return os.path.expanduser(entry.command[0]) if entry.command else entry.name


def _is_installed(entry: HarnessConfig) -> bool:
    if not entry.command and entry.name not in PROGRAMS:
        return False
    executable = _executable(entry)
    in_the_tree = os.sep in executable and not os.path.isabs(executable)  # known only at launch
    return in_the_tree or shutil.which(executable) is not None
