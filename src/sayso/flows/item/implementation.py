"""The implementation, its verdict and its review. Nothing that a measurement contradicts gets past here."""

from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from sayso import prompts
from sayso.flows.item import conversation, documents, feedback, reviewing
from sayso.flows.item.documents import Plan
from sayso.flows.item.reviewing import Opinion
from sayso.flows.item.thread import Thread
from sayso.flows.shared.judging import Judging, findings_for_agent
from sayso.flows.task.flow import judge_turn, worker_prompt
from sayso.git.core import trees
from sayso.git.snapshot import snapshots
from sayso.github import evidence
from sayso.model.agent import Report
from sayso.model.item import DOCUMENTS
from sayso.model.snapshot import Snapshot
from sayso.model.task import CheckPlan
from sayso.model.verdict import Verdict
from sayso.parsing.report import AnswerWithReplies, WorkerAnswer
from sayso.runs.run import Run


class Result(Struct, kw_only=True):
    """One judged state of the item's tree."""

    verdict: Verdict
    before: Snapshot
    after: Snapshot
    report: Report | None = None
    shown: list[str] = []  # the evidence, as paragraphs of a comment
    for_agent: str = ""


def make(thread: Thread, name: str, plan: Plan, start: Snapshot, news: str, earlier: Result | None) -> Result:
    """Work until there is a result that may be pushed."""
    phases = plan.order.ticks.phases
    if "implementation" not in phases:
        return _documents_alone(thread, name, plan, start, news if earlier else "")
    accepted = earlier and (earlier.after.tree, earlier.verdict)
    for number in count(1):
        step = f"{name}/work-{number}"
        earlier = result = _work(thread, step, plan, start, news, earlier)
        if result.verdict == "blocked" and result.report:
            news += "\n" + conversation.relay_question(thread, f"{step}/question", result.report.summary)
            continue
        if accepted == (result.after.tree, result.verdict):
            break  # the agent only answered, so there is nothing new to review or approve
        review = Opinion()
        if "review" in phases and result.verdict != "refuted":
            change = {"subject": "diff", "before": result.before, "after": result.after}
            review = reviewing.review(thread, f"{step}/review", plan.order, **change)
        result = replace(result, shown=result.shown + review.shown)
        enough = result.verdict == "proven" or (result.verdict == "unproven" and "verification" not in phases)
        is_empty = result.report and result.report.outcome == "unchanged" and not thread.item.pull
        if enough and review.sound and not is_empty:
            break
        commands = ["revise", "retry"] if result.verdict == "refuted" else ["approve", "revise", "retry"]
        heard = thread.approval(step, "Not pushed: this needs a person", *result.shown, commands=commands)
        if heard.choice == "approve":
            return replace(result, shown=[*result.shown, f"Pushed as it is on the word of `{heard.by}`."])
        findings = f"{result.for_agent}\n\n{review.for_agent}"
        news = prompts.render("item-feedback", words=heard.text or "Mend what was found.", findings=findings)
    return result


def _work(
    thread: Thread, name: str, plan: Plan, start: Snapshot, news: str, earlier: Result | None
) -> Result:
    run, order = thread.run, plan.order

    def work(step: str) -> Result:
        thread.note(phase="implementation")
        conversation.prepare(thread, order)
        # The whole change is judged, but only this turn is held to account for what happens around it.
        now = run.snapshot(f"{step}/before", since=start)
        own = tuple(plan.approved)
        tree = trees.compose(run.repo, start.tree, take=(now.tree, own))
        before = replace(start, tree=tree, time=now.time, state=now.state, settings=now.settings)
        snapshots.pin(run.repo, {f"refs/sayso/{run.id}/{step}/base": tree})
        run.note(before=before, after=None, agent=order.agent)
        issue = prompts.fenced(order.brief.text, "markdown")
        text = prompts.render("item-task", issue=issue, approved=plan.listed, news=news)
        form = WorkerAnswer
        if feedback.awaits_replies(thread):
            text, form = f"{text}\n{prompts.render('item-threads')}", AnswerWithReplies
        with Judging(run, order.task, CheckPlan(), before, order.agent, own=own, scope=step) as judging:
            prompt = worker_prompt(run, replace(order.task, text=text), judging.visible_checks)
            turn = conversation.say(thread, order, step, prompt, "write", form)
            thread.note(phase="verification")
            restate = conversation.restating(thread, order, form)
            reported = earlier.report if earlier else None
            _, verdict = judge_turn(run, step, judging, order.agent, turn, reported, restate)
        return _result(run, verdict)

    return thread.attempt(name, Result, work)


def _result(run: Run, verdict: Verdict) -> Result:
    record = run.record
    assert record.before and record.after
    findings = findings_for_agent(record)
    return Result(
        verdict=verdict,
        before=record.before,
        after=record.after,
        report=record.report,
        shown=evidence.of_change(record, verdict),
        for_agent=findings and f"sayso measured your work, and its verdict is `{verdict}`:\n\n{findings}",
    )


def _documents_alone(thread: Thread, name: str, plan: Plan, start: Snapshot, news: str) -> Result:
    """With no implementation, feedback is about the last document."""
    if news:
        last = [phase for phase in DOCUMENTS if phase in plan.order.ticks.phases][-1]
        documents.approve(thread, f"{name}/revision", plan, last, news)
    return Result(
        verdict="unproven",
        before=start,
        after=start,
        shown=["**Verdict: unproven.** It holds documents alone."],
    )
