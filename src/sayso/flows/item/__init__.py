"""An item: a GitHub issue goes through its phases, behind human gates, to a pull request."""

from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from sayso import prompts
from sayso.flows.item import delivery, documents, feedback, hosted, implementation, selection
from sayso.flows.item.documents import Plan
from sayso.flows.item.thread import Merged, Thread
from sayso.github import comments
from sayso.github.client import Unavailable
from sayso.model.errors import Cancelled, SaysoError
from sayso.model.item import Gate
from sayso.model.record import Answer
from sayso.model.verdict import Verdict
from sayso.runs.run import CANCEL_FILE, Run, Waiting


def _work_until_merged(thread: Thread) -> None:
    plan = Plan(selection.choose(thread, "select"))
    start = delivery.open_worktree(thread, plan.order)
    news, result, pushed = "", None, None
    for number in count(1):
        name = f"round-{number}"
        news += documents.settle(thread, f"{name}/plan", plan)
        result = implementation.make(thread, name, plan, start, news, result)
        if news := documents.settle(thread, f"{name}/recheck", plan):
            continue  # what was agreed changed while the agent worked
        pushed = delivery.publish(thread, f"{name}/publish", plan, start, result, pushed)
        feedback.answer_in_threads(thread, f"{name}/replies", result.report)
        news = delivery.await_feedback(thread, f"{name}/feedback", pushed)
        ours, pushed = pushed.tree, delivery.take_in_commits(thread, f"{name}/theirs", pushed)
        if pushed.tree != ours:
            start = feedback.past_their_commits(thread, f"{name}/start", start, ours, pushed.tree)
            result = replace(result, after=replace(result.after, tree=pushed.tree))
            news += prompts.render("item-their-commits")


def advance(run: Run) -> Verdict:
    thread = Thread(run)
    try:
        _work_until_merged(thread)
    except Merged:
        _leave_host(thread)
    except Unavailable as outage:
        _pause(thread, str(outage))
    except Waiting:
        raise
    except Exception as error:
        if run.stop_reason and not (run.folder / CANCEL_FILE).exists():
            _pause(thread, run.stop_reason)  # a signal, as at a shutdown, ends the process and not the item
        _leave_host(thread)
        _say_why(thread, error)
        raise
    return thread.item.verdict or "unproven"


def _pause(thread: Thread, cause: str) -> None:
    """The next poll that gets through answers this, and the story goes on from the step that failed."""
    name = f"outage-{len(thread.run.results('ask', Answer))}"
    thread.wait(name, Gate(kind="outage"), f"{cause}. The next poll goes on")


def _leave_host(thread: Thread) -> None:
    if thread.item.session:
        hosted.session_of(thread.run.id).end()
        thread.note(session=None)


def _say_why(thread: Thread, error: Exception) -> None:
    title = "Stopped" if isinstance(error, Cancelled) else "This item failed"
    kept = "Its work is kept on the machine that ran it. " if thread.run.record.isolated else ""
    thread.note(gate=None)
    with suppress(SaysoError):  # the record holds the cause in any case
        again = f"{kept}`/sayso start` on the open, labelled issue begins anew."
        thread.post("ending", f"### {title}", comments.block(str(error)), again, on=thread.item.number)
