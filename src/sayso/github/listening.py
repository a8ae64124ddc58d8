"""What people with write permission have said to sayso. Nobody else is heard, and nor is sayso itself."""

from collections.abc import Callable, Iterator

from sayso.github import comments
from sayso.github.repository import Comment, Issue, IssueEvent, Repository
from sayso.model.item import Gate, Item
from sayso.model.record import Answer
from sayso.prompts import fenced

Ignored = Callable[[Comment, str], None]


class Heard(Answer, kw_only=True):
    """The answer to a gate."""

    by: str | None = None  # a login with write permission; None for an answer that did not come from GitHub
    time: str = ""
    comments: tuple[str, ...] = ()  # the keys of those that it used up
    threads: tuple[int, ...] = ()  # of those on lines, the first comment of each thread


def triggers(github: Repository, issue: Issue, labels: list[str]) -> list[str]:
    """The acts that start the issue: putting on its last label, or `/sayso start`, since sayso last spoke."""
    said = github.comments(issue.number)
    # Anyone can type a marker, and must not hold an issue back by it.
    ours = [c for c in said if comments.is_marked(c.text)]
    ours = [c for c in ours if c.user and (c.user.type == "Bot" or github.can_write(c.user))]
    since = max((comment.created_at for comment in ours), default="")
    wanted = {label.casefold() for label in labels}
    labelled = [
        event
        for event in github.events(issue.number)
        if event.event == "labeled" and event.label and event.label.name.casefold() in wanted
    ]
    opening = IssueEvent(0, "opened", issue.created_at, issue.user)  # for labels that it was opened with
    last = max(labelled, key=lambda event: event.id, default=opening)
    counts = last.created_at >= since and github.can_write(last.actor)
    found = [f"label-{issue.number}-{last.id}"] if counts else []
    starts = [c for c in said if c.text == "/sayso start" and c.created_at >= since]
    return found + [
        f"comment-{c.id}" for c in starts if github.can_write(c.user) and not github.was_edited(c)
    ]


def ending(github: Repository, item: Item, issue: Issue, labels: list[str]) -> Heard | None:
    """Why the item is over, if it is."""
    if item.pull and (pull := github.pull(item.pull)).state != "open":
        return Heard(choice="merged" if pull.merged_at else "abort", text="the pull request was closed")
    if issue.state != "open":
        return Heard(choice="stop", text="the issue was closed")
    if missing := issue.missing(labels):
        return Heard(choice="stop", text=f"the label {missing[0]} was removed")
    return None


def hear(github: Repository, item: Item, secret: str, ignored: Ignored) -> Heard | None:
    """A `stop`, or the answer to the item's gate. Of several commands the last one stands.

    A writer whose command does not count is told why, once.
    """
    gate = item.gate
    on_pull = github.comments(item.pull) if item.pull else []
    said = sorted([*github.comments(item.number), *on_pull], key=lambda comment: comment.id)
    fresh = [c for c in said if item.posted and c.id > item.posted[0] and _is_new(item, "comment", c)]
    markers = {comment.text.partition("\n")[0].strip() for comment in said}
    fresh = [comment for comment in fresh if _refusal_marker(secret, comment) not in markers]

    def refuse(comment: Comment, why: str) -> None:
        ignored(comment, why)
        if github.can_write(comment.user):  # or anyone could make sayso post
            number = item.pull if item.pull and comment in on_pull else item.number
            github.comment(number, _refusal(secret, comment, why, gate))

    orders = list(_orders(github, item, fresh, refuse))
    for comment, order in orders:
        if order.verb == "stop":
            return _heard("stop", f"stopped by {_login(comment)}", [("comment", comment)])
    if gate is None:
        return None
    if gate.kind == "feedback" and item.pull:
        options = [comment for comment, order in orders if order.verb == "revise"]
        return _feedback(github, item, item.pull, options + list(filter(_is_talk, on_pull)))
    if orders:
        comment, order = orders[-1]
        text = "\n\n".join(each.text for _, each in orders if each.verb == order.verb and each.text)
        return _heard(order.verb, text, [("comment", each) for each, _ in orders])
    return _plain_answer(github, item, gate, said) if gate.kind == "question" else None


def _plain_answer(github: Repository, item: Item, gate: Gate, said: list[Comment]) -> Heard | None:
    """What writers have said since the question: in the conversation, or in a thread on a line."""
    talk = [("comment", comment) for comment in said if comment.id > gate.comment and _is_talk(comment)]
    asked = next((comment.created_at for comment in said if comment.id == gate.comment), None)
    if item.pull and asked:
        talk += [("line", each) for each in _on_lines(github, item.pull) if each.created_at >= asked]
    talk = [(kind, each) for kind, each in talk if _is_new(item, kind, each) and github.can_write(each.user)]
    words = [_quoted(each) if kind == "line" else each.text for kind, each in talk]
    return _heard("answer", "\n\n".join(words), talk) if talk else None


def _refusal_marker(secret: str, comment: Comment) -> str:
    return comments.marker(secret, f"refusal-{comment.id}")


def _refusal(secret: str, comment: Comment, why: str, gate: Gate | None) -> str:
    which = f"[This comment]({comment.html_url})" if comment.html_url else "A comment"
    how = comments.how_to_answer(gate or Gate(kind="gate"))
    return f"{_refusal_marker(secret, comment)}\n{which} did not count: {why}. {how}"


def _is_new(item: Item, kind: str, comment: Comment) -> bool:
    ours = comments.is_marked(comment.text) or (kind == "comment" and comment.id in item.posted)
    return bool(comment.text) and not ours and f"{kind}-{comment.id}" not in item.heard


def _is_talk(comment: Comment) -> bool:
    return not comment.text.lower().startswith("/sayso")


def _orders(
    github: Repository, item: Item, fresh: list[Comment], ignored: Ignored
) -> Iterator[tuple[Comment, comments.Command]]:
    gate = item.gate
    for comment in fresh:
        order = comments.command(comment.text)
        if order is None:
            if gate and _is_meant_as_command(item, gate, comment):
                ignored(comment, comments.why_no_command(comment.text))
            continue
        if order.verb != "stop":
            # A wish about the pull request keeps until the agent is free.
            is_wish = bool(item.pull) and order.verb == "revise"
            if gate is None or (is_wish and comment.id < gate.comment):
                continue
            if why := _out_of_place(gate, comment, order):
                ignored(comment, why)
                continue
        if not github.can_write(comment.user):
            ignored(comment, "its author has no write permission")
        elif github.was_edited(comment):
            ignored(comment, "it was edited")
        else:
            yield comment, order


def _is_meant_as_command(item: Item, gate: Gate, comment: Comment) -> bool:
    """Where plain words reach the agent, those that only mention a command do too."""
    takes_words = gate.kind == "question" or (gate.kind == "feedback" and item.pull)
    return not _is_talk(comment) or (not takes_words and comments.is_near_miss(comment.text))


def _out_of_place(gate: Gate, comment: Comment, order: comments.Command) -> str | None:
    if order.verb not in gate.commands:
        return f"the item does not wait for `{order.verb}`"
    return "it was written before sayso asked" if comment.id < gate.comment else None


def _on_lines(github: Repository, pull: int) -> list[Comment]:
    drafts = {review.id for review in github.reviews(pull) if review.state == "PENDING"}
    return [each for each in github.line_comments(pull) if each.pull_request_review_id not in drafts]


def _feedback(github: Repository, item: Item, pull: int, talk: list[Comment]) -> Heard | None:
    reviews = github.reviews(pull)
    candidates = [
        *(("comment", comment) for comment in talk),
        *(("review", review) for review in reviews if review.state in ("CHANGES_REQUESTED", "COMMENTED")),
        *(("line", comment) for comment in _on_lines(github, pull)),
    ]
    found = [(kind, c) for kind, c in candidates if _is_new(item, kind, c) and github.can_write(c.user)]
    return _heard("revise", "\n\n".join(_quoted(comment) for _, comment in found), found) if found else None


def _quoted(comment: Comment) -> str:
    place = ":".join(str(part) for part in (comment.path, comment.line) if part)
    order = comments.command(comment.text)
    where = place and f" on {place} (comment {_top_of(comment)})"
    return f"{_login(comment)}{where}:\n{fenced(order.text if order else comment.text)}"


def _top_of(comment: Comment) -> int:
    return comment.in_reply_to_id or comment.id


def _login(comment: Comment) -> str:
    return comment.user.login if comment.user else ""


def _heard(choice: str, text: str, used: list[tuple[str, Comment]]) -> Heard:
    last = used[-1][1]
    keys = tuple(f"{kind}-{comment.id}" for kind, comment in used)
    threads = tuple(dict.fromkeys(_top_of(comment) for kind, comment in used if kind == "line"))
    return Heard(
        choice=choice, text=text, by=_login(last), time=last.created_at, comments=keys, threads=threads
    )
