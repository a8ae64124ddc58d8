"""The few things that sayso reads from and writes to one GitHub repository."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from sayso.github.client import PAGE, Client, Refused

_WRITERS = {"admin", "maintain", "write", "push"}
_LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }"


class User(Struct):
    login: str
    type: str = "User"


class Label(Struct):
    name: str


class Issue(Struct):
    number: int
    title: str
    state: str
    body: str | None = None
    html_url: str = ""
    labels: list[Label] = []
    user: User | None = None
    created_at: str = ""
    pull_request: Any = None  # GitHub lists pull requests among the issues

    def missing(self, labels: list[str]) -> list[str]:
        present = {label.name.casefold() for label in self.labels}
        return [name for name in labels if name.casefold() not in present]

    @property
    def text(self) -> str:
        return f"# {self.title}\n\n{self.body or ''}".replace("\r\n", "\n").strip() + "\n"


class Comment(Struct):
    """A comment in a conversation or on a line, or a review."""

    id: int
    user: User | None = None  # None once the account is deleted
    body: str | None = None
    node_id: str = ""
    html_url: str = ""
    created_at: str = ""
    updated_at: str = ""
    state: str = ""  # of a review
    path: str | None = None
    line: int | None = None
    pull_request_review_id: int | None = None
    in_reply_to_id: int | None = None  # the first comment of its thread

    @property
    def text(self) -> str:
        return (self.body or "").replace("\r\n", "\n").strip()


class IssueEvent(Struct):
    id: int
    event: str
    created_at: str
    actor: User | None = None
    label: Label | None = None


class Branch(Struct):
    ref: str


class Pull(Struct):
    number: int
    state: str
    title: str = ""
    body: str | None = None
    base: Branch | None = None
    html_url: str = ""
    merged_at: str | None = None


class About(Struct):
    default_branch: str
    clone_url: str


class Repository:
    """It remembers permissions, so make one for each pass."""

    def __init__(self, client: Client, name: str) -> None:
        self.client = client
        self.name = name
        self._path = f"repos/{name}"
        self._writers: dict[str, bool] = {}

    def about(self) -> About:
        return self.client.get(self._path, About)

    def me(self) -> User:
        return self.client.get("user", User)

    def can_write(self, user: User | None) -> bool:
        if user is None:
            return False
        if user.login not in self._writers:
            try:
                path = f"{self._path}/collaborators/{quote(user.login, safe='')}/permission"
                self._writers[user.login] = self.client.get(path, dict[str, Any])["permission"] in _WRITERS
            except Refused as refusal:
                if refusal.status != 404:
                    raise
                self._writers[user.login] = False
        return self._writers[user.login]

    def pulse(self) -> tuple[list[Issue], list[str | None]]:
        """The issues that changed last, and three ETags of which one moves with any change that matters."""
        newest: dict[str, str | int] = {"sort": "updated", "direction": "desc"}
        issues = self.client.page(f"{self._path}/issues", state="all", per_page=PAGE, **newest)
        etags = [issues.etag]
        for on in ("issues", "pulls") if issues.etag else ():  # without ETags, these would tell nothing
            etags.append(self.client.page(f"{self._path}/{on}/comments", **newest).etag)
        return msgspec.json.decode(issues.body, type=list[Issue]), etags

    def labelled(self, label: str) -> list[Issue]:
        return self.client.every(f"{self._path}/issues", Issue, state="open", labels=label)

    def issue(self, number: int) -> Issue:
        return self.client.get(f"{self._path}/issues/{number}", Issue)

    def events(self, number: int) -> list[IssueEvent]:
        return self.client.every(f"{self._path}/issues/{number}/events", IssueEvent)

    def comments(self, number: int) -> list[Comment]:
        """The conversation of an issue or a pull request, oldest first."""
        listed = self.client.every(f"{self._path}/issues/{number}/comments", Comment)
        return sorted(listed, key=lambda comment: comment.id)

    def was_edited(self, comment: Comment) -> bool:
        """Close together, REST's two times settle nothing, so GraphQL is asked. Not every server has it."""
        gap = datetime.fromisoformat(comment.updated_at) - datetime.fromisoformat(comment.created_at)
        if gap <= timedelta(seconds=2):
            with suppress(Refused):
                if node := self.client.graphql(_LAST_EDIT, id=comment.node_id).get("node"):
                    return node.get("lastEditedAt") is not None
        return gap > timedelta(milliseconds=2)  # a server may read its clock twice for a new comment

    def pull(self, number: int) -> Pull:
        return self.client.get(f"{self._path}/pulls/{number}", Pull)

    def pulls_from(self, branch: str) -> list[Pull]:
        head = f"{self.name.partition('/')[0]}:{branch}"
        return self.client.every(f"{self._path}/pulls", Pull, state="all", head=head)

    def reviews(self, number: int) -> list[Comment]:
        return self.client.every(f"{self._path}/pulls/{number}/reviews", Comment)

    def line_comments(self, number: int) -> list[Comment]:
        return self.client.every(f"{self._path}/pulls/{number}/comments", Comment)

    def comment(self, number: int, body: str) -> Comment:
        return self.client.write("POST", f"{self._path}/issues/{number}/comments", {"body": body}, Comment)

    def reply(self, pull: int, top: int, body: str) -> Comment:
        """Add to the thread on a line. GitHub takes only the id of the thread's first comment."""
        path = f"{self._path}/pulls/{pull}/comments/{top}/replies"
        return self.client.write("POST", path, {"body": body}, Comment)

    def open_pull(self, branch: str, base: str, title: str, body: str, draft: bool) -> Pull:
        fields = {"head": branch, "base": base, "title": title, "body": body, "draft": draft}
        return self.client.write("POST", f"{self._path}/pulls", fields, Pull)

    def edit_pull(self, number: int, changes: dict[str, str]) -> Pull:
        return self.client.write("PATCH", f"{self._path}/pulls/{number}", changes, Pull)
