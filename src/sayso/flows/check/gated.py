"""Judging an interactive agent's turn, for the stop gate."""

from contextlib import suppress

from msgspec.structs import replace

from sayso import config as settings
from sayso.flows import gate
from sayso.flows.check.flow import CheckRequest
from sayso.flows.shared.project import Project
from sayso.git.core.repo import Repo
from sayso.harnesses.interactive import hooks
from sayso.model.agent import Report
from sayso.model.errors import RunError
from sayso.model.record import Record
from sayso.model.snapshot import Snapshot
from sayso.model.task import CheckPlan, Task
from sayso.parsing.report import parse_report
from sayso.runs.store import Store

_BUDGET = 0.8 * hooks.TIMEOUT  # an agent drops a hook that overruns, and tells nobody


def judge_turn(
    repo: Repo, start: Snapshot, changed: list[str], turn: gate.OpenTurn, message: str | None
) -> Record:
    """Its prompt may hold pasted text, so no line of it is taken for a check."""
    config = gate.hosted_config(repo) or settings.load(repo.root).config
    project = Project(Store(repo), replace(config, notify=[]), repo.root, None)  # the user is right there
    report = None
    if message:
        report = Report(summary=message[:2000], prose=message)
        with suppress(RunError):
            report = parse_report(message, repo.root, changed)
        report = report if report.lists_files else replace(report, prose=message)
        report = replace(report, files_changed=changed)  # a conversation owes no list of files
    request = CheckRequest(
        task=Task(text=turn.prompt), plan=CheckPlan(), start=start, budget=_BUDGET, gate=True
    )
    return project.start("check", "gate", request, report=report, challenge=turn.challenge)
