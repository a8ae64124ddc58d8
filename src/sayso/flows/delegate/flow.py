"""A delegate: a read-only agent proposes and asks, the lead answers, and sayso applies and judges.

Each question unwinds this flow. `sayso reply` starts it again, and the journal replays it up to the answer.
"""

from itertools import count

from sayso import prompts
from sayso.flows.delegate.relay import ask_about_error, ask_about_malformed, ask_at_cap, relay
from sayso.flows.delegate.thread import Thread
from sayso.flows.delegate.tools import run_calls
from sayso.flows.delegate.work import PROPOSAL_FILE, DelegateRequest, Work
from sayso.flows.shared import workspace
from sayso.model.agent import Report, Turn
from sayso.model.verdict import Verdict
from sayso.parsing.delegate import DelegateAnswer, parse_answer
from sayso.runs.run import Run

FOLLOW_UP_CAP = 5


def advance(run: Run) -> Verdict:
    request = run.request(DelegateRequest)
    run.save("task.md", request.task.text)
    workspace.enter(run, request.isolated, write=not request.propose)
    with Work(run, request) as work:
        return _converse(work, Thread(work))


def _converse(work: Work, thread: Thread) -> Verdict:
    resumption = work.request.resumption
    message = [resumption.message] if resumption else []
    numbers, follow_ups = count(1), 0
    while True:
        name = f"turn-{next(numbers)}"
        turn = thread.take_turn(name, message)
        if turn.failure and turn.failure.kind != "empty":
            message += ask_about_error(work, name, turn)
            continue
        if typed := thread.typed(name):
            message = [prompts.render("delegate-typed", text="\n".join(typed))]
            continue

        answer = parse_answer(turn.answer)
        if answer.status is None:
            work.propose(name, answer.diff)
            message = ask_about_malformed(work, name, turn, _unmarked(turn))
            continue
        results = run_calls(work, name, answer)
        if not answer.follows_up:
            if not (fault := _deliver(work, name, answer)):
                return _conclude(work, name, answer, turn)
            message = results + ask_about_malformed(work, name, turn, fault)
            continue

        work.propose(name, answer.diff)
        follow_ups += 1
        if follow_ups < FOLLOW_UP_CAP:
            message = results + relay(work, name, answer)
        elif summary := ask_at_cap(work, name, answer, follow_ups):
            message = results + summary
        else:
            return _hand_over(work, answer)


def _unmarked(turn: Turn) -> str:
    if not turn.answer.strip():
        return "the answer is empty"
    return "the answer does not end with a line `STATUS: DONE` or `STATUS: NEEDS_FOLLOW_UP`"


def _deliver(work: Work, name: str, answer: DelegateAnswer) -> str | None:
    """Apply a finished answer, or give what is wrong with it."""
    if not (answer.diff or work.request.task.kind == "inspect" or work.changed):
        return "the answer says DONE, with no diff under MUST DO and no change made by tool calls"
    if work.request.propose:
        return work.propose(name, answer.diff)
    if fault := work.apply(name, answer.diff):
        work.propose(name, answer.diff)
    return fault


def _conclude(work: Work, name: str, answer: DelegateAnswer, turn: Turn) -> Verdict:
    if work.request.propose:
        return _hand_over(work, answer)
    for command in answer.commands:
        if command not in work.checks:
            work.remark(
                "command-not-run", f"the agent suggests `{command}`; it is no declared check, and was not run"
            )
    return work.judge(name, answer, turn)


def _hand_over(work: Work, answer: DelegateAnswer) -> Verdict:
    work.run.note(report=Report(summary=answer.summary, prose=answer.prose))
    where = f"it is in {work.run.folder / PROPOSAL_FILE}" if work.changed else "`sayso diff` prints it"
    what = f"the proposal was not applied, and {where}" if work.diff else "there is no proposal"
    work.remark("handed-over", f"handed over unjudged: {what}")
    return "unproven"
