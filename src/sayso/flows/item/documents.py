"""The document phases. An approval is of one exact text, and any other text opens the gate again."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from msgspec import Struct

from sayso import prompts
from sayso.digests import digest
from sayso.files import read_text, write_atomically
from sayso.flows.item import conversation, reviewing, selection
from sayso.flows.item.selection import Order
from sayso.flows.item.thread import Thread
from sayso.flows.shared.answering import read_or_restate
from sayso.github import comments
from sayso.masking import mask
from sayso.model.errors import RunError, Unreadable
from sayso.model.item import DOCUMENTS
from sayso.parsing.answers import read_answer

_LONGEST = 200_000
_ASKS = "**The agent asks**"


class Draft(Struct):
    document: str | None = None
    question: str | None = None
    reply: str | None = None


class Document(Struct):
    text: str
    digest: str


@dataclass
class Plan:
    """What has been agreed so far."""

    order: Order
    approved: dict[str, Document] = field(default_factory=dict)  # by path

    @property
    def listed(self) -> str:
        return ", ".join(f"`{path}`" for path in self.approved) or "none"


def path_of(thread: Thread, phase: str) -> str:
    return f"docs/specs/{thread.item.number}/{phase.replace(' ', '-')}.md"


def settle(thread: Thread, name: str, plan: Plan) -> str:
    """Return once the issue, the checklist and every document stand as approved, with news for the agent."""
    news = ""
    for number in count(1):
        step = f"{name}-{number}"
        if objection := selection.still_stands(thread, step, plan.order):
            plan.order = selection.choose(thread, f"{step}/select", objection)
            news = "The issue or the choice of phases has changed. The text in this prompt is the new one.\n"
        elif phase := thread.run.step("check", f"{step}/due", str, lambda: _due(thread, plan)):
            revised = approve(thread, f"{step}/{phase.replace(' ', '-')}", plan, phase)
            news += f"`{path_of(thread, phase)}` has been revised. Read it again.\n" if revised else ""
        else:
            break
    return news


def _due(thread: Thread, plan: Plan) -> str:
    """The first document that is not approved as it now stands, or nothing."""
    for phase in DOCUMENTS:
        approved = plan.approved.get(path_of(thread, phase))
        if approved is None and phase in plan.order.ticks.phases:
            return phase
        if approved and _digest_now(thread, phase) != approved.digest:
            return phase
    return ""


def approve(thread: Thread, name: str, plan: Plan, phase: str, wish: str = "") -> bool:
    """Take one document through review and its gate. Says whether an approved one was then revised."""
    run, path = thread.run, path_of(thread, phase)
    earlier = shown = plan.approved.get(path)
    must_write, sent_back = shown is None or bool(wish), False
    for number in count(1):
        step = f"{name}-{number}"
        review = reviewing.Opinion()  # a text that changed by another hand is shown as it is
        remarks: list[str] = []
        if must_write:
            remarks = _write(thread, f"{step}/write", plan, phase, wish)
            file = str(run.repo.root / path)
            review = reviewing.review(thread, f"{step}/review", plan.order, subject="plan", plan=file)
        document = thread.attempt(f"{step}/read", Document, lambda _: _read(thread, phase))
        change = shown and shown != document and selection.difference(shown.text, document.text)
        heard = thread.approval(
            step,
            f"Approve the {phase}?",
            f"`{path}`, sha256 `{document.digest[:12]}`",
            *(["What changed since it was last shown:", change] if change else []),
            *comments.blocks(document.text, "markdown"),
            *review.shown,
            *remarks,
            commands=["approve", "revise", "answer"] if _ASKS in remarks else ["approve", "revise"],
        )
        shown, must_write = document, heard.choice != "approve"
        sent_back |= must_write
        wish = prompts.render("item-shown", document=prompts.fenced(document.text, "markdown")) + "\n"
        wish += prompts.render("item-feedback", words=heard.text, findings=review.for_agent)
        now = run.step("check", f"{step}/unchanged", str, lambda: _digest_now(thread, phase))
        if not must_write and now == document.digest:
            plan.approved[path] = document
            break
    return sent_back and earlier is not None


def _write(thread: Thread, name: str, plan: Plan, phase: str, news: str) -> list[str]:
    """Have the document drafted and saved. Gives what the agent says beside it, as paragraphs."""

    def draft(step: str) -> str | list[str]:
        """The remarks on a saved document, or the question that must be answered first."""
        thread.note(phase=phase)
        prompt = prompts.render(
            "item-document",
            phase=phase,
            outline=prompts.render(f"item-outline-{phase.replace(' ', '-')}").strip(),
            tree=str(thread.run.repo.root),
            path=path_of(thread, phase),
            approved=plan.listed,
            issue=prompts.fenced(plan.order.brief.text, "markdown"),
            news=news,
        )
        turn = conversation.say(thread, plan.order, step, prompt, "read", Draft)
        restate = conversation.restating(thread, plan.order, Draft)
        _, drafted = read_or_restate(thread.run, step, plan.order.agent, turn, Draft, restate, read_draft)
        if drafted.document and drafted.document.strip():
            write_atomically(_file(thread, phase), mask(drafted.document.strip()) + "\n", 0o644)
            return _remarks(drafted)
        if not drafted.question and _file(thread, phase).is_file():  # it disagrees, and the text stands
            return _remarks(drafted)
        return "\n\n".join(filter(None, [drafted.reply, drafted.question]))

    for number in count(1):
        said = thread.attempt(f"{name}-{number}", str | list[str], draft)
        if isinstance(said, list) or not said:
            break
        news += "\n" + conversation.relay_question(thread, f"{name}-{number}/question", said)
    return list(said)


def _remarks(drafted: Draft) -> list[str]:
    remarks = ["**The agent says**", comments.block(drafted.reply)] if drafted.reply else []
    return [*remarks, _ASKS, comments.block(drafted.question)] if drafted.question else remarks


def read_draft(answer: str) -> Draft:
    """Markdown that opens with its title is the document itself. Other prose may be a remark about one."""
    # Without a `document` field, any JSON in it is the document's own example.
    if answer.lstrip().startswith("#") and not re.search(r'"document"\s*:', answer):
        return Draft(answer)
    drafted = read_answer(answer, Draft)
    if not ((drafted.document or "").strip() or drafted.question or drafted.reply):
        raise Unreadable("both `document` and `question` are empty")
    return drafted


def _file(thread: Thread, phase: str) -> Path:
    """The agent can leave a link there, and what sayso reads is posted for all to see."""
    path = thread.run.repo.root.resolve() / path_of(thread, phase)
    if path.resolve() != path:
        raise RunError(f"{path_of(thread, phase)} goes through a link; sayso neither reads nor writes it")
    return path


def _read(thread: Thread, phase: str) -> Document:
    text = read_text(_file(thread, phase), "document", RunError, _LONGEST)
    return Document(text, digest(text))


def _digest_now(thread: Thread, phase: str) -> str:
    try:
        return _read(thread, phase).digest
    except RunError:
        return "unreadable"  # reading it for the gate then says why
