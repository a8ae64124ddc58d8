"""A task: an agent works, and sayso judges what it did."""

from pathlib import Path

from msgspec.structs import replace

from sayso import prompts
from sayso.flows import workspace
from sayso.flows.judging import Trial, findings_for_agent
from sayso.flows.requests import Continuation, TaskRequest
from sayso.git import diffs, snapshots, trees
from sayso.model.agent import Agent, Report, Turn
from sayso.model.errors import RunError
from sayso.model.snapshot import Snapshot
from sayso.model.verdict import Verdict
from sayso.parsing.commands import root_spellings
from sayso.parsing.paths import matches
from sayso.parsing.report import WorkerAnswer, parse_report
from sayso.runs.run import Run, require_answer


def advance(run: Run) -> Verdict:
    request = run.request(TaskRequest)
    run.save("task.md", request.task.text)
    workspace.enter(run, request.isolated, request.base)
    before = _starting_point(run, request.continuation)
    with Trial(run, request.task, request.plan, before, request.agent) as trial:
        run.note(before=before, report=request.continuation and request.continuation.report)
        prompt = _opening_prompt(run, request, trial.visible_checks)
        turn = request.continuation and request.continuation.turn
        for attempt in range(request.repairs + 1):
            name = f"repair-{attempt}" if attempt else "work"
            turn, verdict = work_and_judge(run, name, trial, request.agent, prompt, turn)
            if verdict not in ("refuted", "suspect"):
                break
            prompt = prompts.render("repair", verdict=verdict, findings=findings_for_agent(run.record))
            prompt += _for_forgetful(request.agent, _worker_prompt(run, request, trial.visible_checks))
    return verdict


def work_and_judge(
    run: Run, name: str, trial: Trial, agent: Agent, prompt: str, previous: Turn | None = None
) -> tuple[Turn, Verdict]:
    """One turn of a worker, judged against the record's `before`."""
    before, earlier = run.record.before, run.record.report
    assert before
    run.note(after=None, report=None)
    turn = run.turn(
        name, agent, prompt, role="worker", access="write", schema=WorkerAnswer, previous=previous
    )
    answer = require_answer(run, turn)
    after = run.snapshot(f"{name}-after", since=before)
    changed = {change.path for change in diffs.changes(run.repo, before, after)}
    try:
        report = parse_report(answer, run.repo.root, changed)
    except RunError as error:
        raise RunError(str(error), turn.stderr) from error
    if earlier:
        report = _with_earlier_claims(report, earlier, changed)
    run.note(after=after, report=report)
    return turn, trial.judge(name, after, report, turn)


def _with_earlier_claims(report: Report, earlier: Report, changed: set[str]) -> Report:
    """The whole change is judged, so what the thread has already owned up to still stands."""
    standing = [claim for claim in earlier.files_changed if any(matches(path, claim) for path in changed)]
    owned = [*(earlier.expectations_changed or []), *(report.expectations_changed or [])]
    return replace(
        report,
        files_changed=list(dict.fromkeys(standing + report.files_changed)),
        expectations_changed=owned or report.expectations_changed,
        prose="\n\n".join(filter(None, [earlier.prose, report.prose])),
    )


def _starting_point(run: Run, continuation: Continuation | None) -> Snapshot:
    """The tree now; for a continued run, the first start plus the user's own edits in between."""
    if continuation is None:
        return run.snapshot("before")
    now = run.snapshot("resumed", since=continuation.after)

    def compose() -> Snapshot:
        first = continuation.before
        agents = {change.path for change in diffs.changes(run.repo, first, continuation.after)}
        between = {change.path for change in diffs.changes(run.repo, continuation.after, now)}
        tree = trees.compose(run.repo, first.tree, take=(now.tree, between - agents))
        doubtful = sorted(between & agents)  # holds work of both, so undo must not take it unasked
        run.note(doubtful=doubtful)
        return snapshots.pin(run.repo, f"refs/sayso/{run.id}/before", replace(first, tree=tree))

    return run.step("snapshot", "snapshot/before", Snapshot, compose)


def _opening_prompt(run: Run, request: TaskRequest, checks: list[str]) -> str:
    whole = _worker_prompt(run, request, checks)
    if request.continuation:
        message = _in_own_tree(run, request.continuation.message)
        return prompts.render("continue", message=message) + _for_forgetful(request.agent, whole)
    if request.earlier_failure:
        return whole + prompts.render("retry", cause=prompts.fenced(request.earlier_failure[:4000]))
    return whole


def _for_forgetful(agent: Agent, opening: str) -> str:
    """A `command` harness need not remember its thread."""
    return f"\n---\n\n{opening}" if agent.program == "command" else ""


def _worker_prompt(run: Run, request: TaskRequest, checks: list[str]) -> str:
    protected = [*request.task.protect, *run.config.protect]
    return prompts.render(
        "worker",
        tree=str(run.repo.root),
        task=_in_own_tree(run, request.task.text),
        checks="\n".join(prompts.fenced(check, "sh") for check in checks) or "None are declared.",
        protected=", ".join(f"`{path}`" for path in protected) or "none",
    )


def _in_own_tree(run: Run, text: str) -> str:
    if not run.record.isolated:
        return text
    return root_spellings(text, Path(run.record.checkout)).sub(lambda _: run.record.worktree, text)
