"""From what the user typed to a request that is pinned before launch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from sayso import harnesses, prompts
from sayso.files import TEXT_LIMIT, read_text
from sayso.model.agent import Agent, Report, Turn
from sayso.model.config import Config
from sayso.model.errors import RunError, UsageError
from sayso.model.snapshot import Snapshot
from sayso.model.task import CheckPlan, Task
from sayso.parsing.commands import anchored
from sayso.parsing.task import parse_task


class Continuation(Struct, kw_only=True):
    """Where an earlier run left off."""

    message: str
    turn: Turn
    before: Snapshot
    after: Snapshot
    report: Report | None


class Update(Struct, kw_only=True):
    """An earlier run's work, merged with a newer commit."""

    onto: str
    start: str  # the files of that commit, as a tree
    tree: str  # with the work, and any conflict markers
    conflicts: list[str]
    took_in: str | None = None  # the tip of its pull request, if people's commits there are merged in too


class AgentRequest(Struct, kw_only=True):
    """A task for an agent, whichever flow it takes."""

    task: Task
    agent: Agent
    plan: CheckPlan
    isolated: bool = False


class TaskRequest(AgentRequest, kw_only=True):
    base: str | None = None  # the commit that a worktree starts from
    repairs: int = 0
    review: bool = False
    earlier_failure: str | None = None
    continuation: Continuation | None = None
    update: Update | None = None


class RunOptions(NamedTuple):
    """The options that `run`, `batch`, `delegate` and `check` share, as the caller gave them."""

    variables: Mapping[str, str] | None = None
    harness: str | None = None
    model: str | None = None
    effort: str | None = None
    timeout: float | None = None
    profile: str | None = None
    checks: Sequence[str] = ()
    hidden_checks: Sequence[str] = ()
    suite: bool = True
    check_timeout: float | None = None
    challenge: bool | None = None
    challenger: str | None = None
    worktree: bool = False
    repair: int = 0
    review: bool = False
    accept: Sequence[str] = ()
    background: bool = False

    def plan(self, root: Path) -> CheckPlan:
        if isinstance(self.checks, str) or isinstance(self.hidden_checks, str):
            raise UsageError("checks are a list of commands, not one string")
        if not all(command.strip() for command in [*self.checks, *self.hidden_checks]):
            raise UsageError("a check is empty, and would always pass")
        if self.challenger and self.challenge is False:
            raise UsageError("give --challenger or --no-challenge, not both")
        require_positive("--check-timeout", self.check_timeout)
        return CheckPlan(
            declared=[anchored(command, root) for command in self.checks],
            hidden=[anchored(command, root) for command in self.hidden_checks],
            timeout=self.check_timeout,
            suite=self.suite,
            challenge=self.challenge,
            challenger=self.challenger,
        )

    def agent(self, config: Config, task: Task) -> Agent:
        """Flags win over the task's own lines. A task's model goes only with the task's harness."""
        overruled = self.harness and task.harness and self.harness.lower() != task.harness.lower()
        return harnesses.choose(
            config,
            self.harness or task.harness,
            self.model or (None if overruled else task.model),
            self.effort or (None if overruled else task.effort),
            timeout=self.timeout,
            profile=self.profile,
        )


def load_task(source: Path | str, root: Path, variables: Mapping[str, str] | None = None) -> Task:
    """A task from a file or from text. One that cannot be read is a RunError."""
    is_file = isinstance(source, Path)
    template = read_text(source, "task", RunError) if isinstance(source, Path) else source
    text = prompts.fill(template, variables or {})
    if len(text) > TEXT_LIMIT:
        raise RunError(f"the task is over the limit of {TEXT_LIMIT:,} characters")
    if not text.strip():
        raise RunError(f"the task {source} is empty" if is_file else "the task is empty")
    task = parse_task(text, root, Path(source).stem if is_file else "")
    # Braces in a plain task may be its subject; in a template, or in what sayso measures, they are a slip.
    suspect = template if variables else "\n".join([*task.targets, *task.protect, *task.verify])
    if unfilled := sorted({n for n in prompts.SLOT.findall(suspect) if n.isupper()} - set(variables or {})):
        raise UsageError(f"the task needs {' '.join(f'--var {name}=VALUE' for name in unfilled)}")
    return task


def require_positive(name: str, value: float | None) -> None:
    if value is not None and not 0 < value < float("inf"):
        raise UsageError(f"{name} must be finite and more than 0")
