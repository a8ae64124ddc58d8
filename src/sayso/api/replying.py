"""Answering a question."""

from contextlib import nullcontext

from sayso.flows.shared import drive, workspace
from sayso.flows.shared.project import PathLike
from sayso.flows.shared.reply import accept_answer, require_question
from sayso.git.core.repo import Repo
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
        # A busy tree must refuse the reply, and not end a run that has waited for days.
        with (
            workspace.claiming(store, record.worktree, record.id)
            if resumed.took(workspace.WRITER) and choose != "abort"
            else nullcontext()
        ):
            accept_answer(resumed, text, choose)
    except BaseException:
        resumed.close()
        raise
    return drive.launch(resumed, background)
