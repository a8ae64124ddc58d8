"""Answering a question."""

from sayso.api.common import PathLike
from sayso.flows import drive
from sayso.flows.reply import accept_answer, require_question
from sayso.git.repo import Repo
from sayso.model.errors import SaysoError, UsageError
from sayso.model.record import Record
from sayso.runs import lifecycle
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
    store = Store(Repo.discover(cwd))
    try:
        record = store.get(run)
        require_question(record)
        resumed = lifecycle.reopen(store, record.id, watcher)
    except SaysoError as error:
        raise UsageError(str(error)) from error
    try:
        accept_answer(resumed, text, choose)
    except BaseException:
        resumed.close()
        raise
    return drive.launch(resumed, background)
