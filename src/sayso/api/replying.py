"""Answering a question."""

from sayso.flows.shared.project import PathLike
from sayso.flows.shared.reply import answer
from sayso.git.core.repo import Repo
from sayso.model.record import Record
from sayso.runs.run import Watcher
from sayso.runs.store import Store


def reply(
    run: str,
    text: str = "",
    *,
    choose: str | None = None,
    background: bool = False,
    cwd: PathLike | None = None,
    watcher: Watcher | None = None,
) -> Record:
    """Answer a waiting run, which goes on until it ends or asks again."""
    return answer(Store(Repo.discover(cwd)), run, text, choose, background, watcher)
