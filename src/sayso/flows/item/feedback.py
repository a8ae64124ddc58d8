"""What maintainers do on the pull request: commits of their own, and comments that each want an answer."""

from functools import partial

from msgspec.structs import replace

from sayso.flows.item.thread import Thread
from sayso.flows.shared.interim import carry_start
from sayso.github import comments
from sayso.github.client import Refused
from sayso.github.listening import Heard
from sayso.masking import mask
from sayso.model.agent import Report
from sayso.model.snapshot import Snapshot


def past_their_commits(thread: Thread, name: str, start: Snapshot, ours: str, theirs: str) -> Snapshot:
    """The item's start, with what people changed between two trees. That is then not the agent's work."""
    carried = carry_start(thread.run, name, start, replace(start, tree=ours), replace(start, tree=theirs))
    return replace(start, tree=carried.tree)


def awaits_replies(thread: Thread) -> bool:
    """Whether a comment on a line has gone to the agent, and has no answer yet."""
    return bool(_unanswered(thread))


def answer_in_threads(thread: Thread, name: str, report: Report | None) -> None:
    """Give each thread the agent's reply to it, or else its summary."""

    def answer_all(_: str) -> bool:
        answered = set()
        for step, top in _unanswered(thread).items():
            said = None if top in answered else report
            thread.run.step("effect", step, bool, partial(_reply, thread, step, top, said))
            answered.add(top)
        return True

    # As one step, or the replay of an earlier round would answer this round's threads.
    thread.attempt(name, bool, answer_all)


def _unanswered(thread: Thread) -> dict[str, int]:
    """The first comment of each such thread, by the step that will answer it."""
    steps: dict[str, int] = {}
    for asked, heard in thread.run.results("ask", Heard).items():
        steps |= {f"{asked}/reply-{top}": top for top in heard.threads}
    return {name: top for name, top in steps.items() if not thread.run.took(name)}


def _reply(thread: Thread, name: str, top: int, report: Report | None) -> bool:
    pull, marker = thread.item.pull, comments.marker(thread.request.secret, name)
    if not (pull and report):
        return False
    if any(each.text.startswith(marker) for each in thread.github.line_comments(pull)):
        return True  # a write whose outcome was in doubt
    said = "\n\n".join(reply.text for reply in report.replies if reply.comment == top) or report.summary
    body = f"{marker}\n**The agent says** (a claim, not a measurement)\n\n{comments.block(mask(said))}"
    try:
        thread.github.reply(pull, top, body)
    except Refused as refusal:
        if refusal.status not in (404, 422):  # the thread was deleted
            raise
        return False
    return True
