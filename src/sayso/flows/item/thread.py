"""An item's side of the conversation on GitHub: comments that are posted once, and gates."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import count
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from sayso.digests import digest
from sayso.github import comments
from sayso.github.client import Client, Unavailable
from sayso.github.listening import Heard
from sayso.github.repository import Comment, Repository
from sayso.masking import map_strings, mask
from sayso.model.agent import Turn
from sayso.model.errors import Cancelled, RunError, SaysoError
from sayso.model.item import Gate, Item, ItemRequest
from sayso.model.record import Question
from sayso.runs.run import Run

T = TypeVar("T")


class Merged(Exception):
    """The pull request was merged, wherever the item stood."""


class LaunchFailed(RunError):
    """The agent never started, so there is nothing to go on with."""


class Posted(Struct):
    id: int
    on: int
    url: str
    digest: str


class Thread:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.request = run.request(ItemRequest)

    @property
    def item(self) -> Item:
        assert self.run.record.item
        return self.run.record.item

    @cached_property
    def github(self) -> Repository:
        client = Client(self.run.config.github.api_url, self.run.store.repo.home / "github")
        self.run.held.callback(client.close)
        return Repository(client, self.item.repo)

    def note(self, **fields: Any) -> None:
        if (item := replace(self.item, **fields)) != self.item:
            self.run.note(item=item)

    def post(self, name: str, *paragraphs: str, on: int | None = None) -> list[Posted]:
        """Say it once, on the pull request if there is one, in as many comments as it takes."""

        def every_part() -> list[Posted]:
            bodies = comments.pack(map_strings(paragraphs, mask))
            number = on or self.item.pull or self.item.number
            return [self._post(f"{name}/comment-{n}", number, body) for n, body in enumerate(bodies, 1)]

        return self.run.step("effect", f"{name}/posted", list[Posted], every_part)

    def _post(self, name: str, number: int, body: str) -> Posted:
        marker = comments.marker(self.request.secret, name)

        def kept(comment: Comment) -> Posted:
            self.note(posted=sorted({*self.item.posted, comment.id}))
            return Posted(comment.id, number, comment.html_url, digest(comment.text))

        def find() -> Posted | None:
            return next((kept(c) for c in self.github.comments(number) if c.text.startswith(marker)), None)

        return self.run.step(
            "effect", name, Posted, lambda: kept(self.github.comment(number, f"{marker}\n{body}")), find
        )

    def ask(
        self, name: str, gate: Gate, title: str, *shown: str, on: int | None = None
    ) -> tuple[Heard, list[Posted]]:
        """Post the question, and wait for its answer."""
        posts = self.post(name, f"### {title}", *shown, comments.how_to_answer(gate), on=on)
        return self.wait(name, replace(gate, comment=posts[-1].id, url=posts[-1].url), title), posts

    def wait(self, name: str, gate: Gate, title: str) -> Heard:
        step = f"{name}/answer"
        if not self.run.took(step):
            self.note(gate=gate)
        options = ["retry"] if gate.kind in ("error", "outage") else []
        self.run.ask(
            step,
            Question(kind=gate.kind, text=title, context=gate.url, options=options, closed=bool(options)),
        )
        heard = self.run.results("ask", Heard)[step]
        self.note(gate=None, heard=sorted({*self.item.heard, *heard.comments}))
        if heard.choice == "merged":
            raise Merged
        if heard.choice == "stop":
            raise Cancelled(heard.text)
        return heard

    def approval(self, name: str, title: str, *shown: str, commands: list[str]) -> Heard:
        """A gate. An approval counts only if the comments that asked for it read as they were posted."""
        again: list[str] = []
        for attempt in count(1):
            step = f"{name}/gate-{attempt}"
            heard, posts = self.ask(step, Gate(kind="gate", commands=commands), title, *again, *shown)
            if heard.by and (heard.choice != "approve" or self._intact(step, posts)):
                break
            again = ["Asked again: the approval was not given on GitHub for the comment as it was posted."]
        return heard

    def _intact(self, name: str, posts: list[Posted]) -> bool:
        def look() -> bool:
            now = {each.id: digest(each.text) for each in self.github.comments(posts[0].on)}
            return all(now.get(post.id) == post.digest for post in posts)

        return self.run.step("check", f"{name}/intact", bool, look)

    def attempt(self, name: str, returns: type[T] | Any, action: Callable[[str], T]) -> T:
        """`action`, which takes its steps under the name that it is given.

        After a failure a person says whether to try again, since that may cost tokens. Only a turn that a
        restart cut short goes on unasked, and once: that work was asked for.
        """

        def once(step: str) -> tuple[T | None, str | None]:
            try:
                return action(step), None
            except (LaunchFailed, Unavailable):
                raise
            except SaysoError as error:
                self.run.raise_if_stopped()
                return None, str(error)

        outcome: Any = tuple[returns | None, str | None]  # type: ignore[valid-type]
        for number in count(1):
            step = name if number == 1 else f"{name}-try-{number}"
            result, cause = self.run.step("check", f"{step}/done", outcome, partial(once, step))
            if cause is None:
                break
            if number > 1 or not self._cut_short(step):
                gate = Gate(kind="error", commands=["retry"])
                self.ask(f"{step}/failed", gate, "This step failed", comments.block(cause))
        return cast(T, result)

    def _cut_short(self, name: str) -> bool:
        turns = [turn for step, turn in self.run.results("turn", Turn).items() if step.startswith(f"{name}/")]
        return any(turn.failure and turn.failure.kind in ("interrupted", "cancelled") for turn in turns)
