"""For a lead that is itself an agent: its plan is text and not a file, and it is told of a result once."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from sayso.files import write_atomically
from sayso.flows.review.request import ReviewRequest
from sayso.flows.review.start import ReviewOptions, of_plan
from sayso.flows.shared.project import PathLike, open_project
from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError
from sayso.model.record import Record
from sayso.runs.pins import pinned
from sayso.runs.store import Store
from sayso.views.brief import brief

_PLANS = "plans"
_RECENT = 20


def review_plan_text(text: str, **options: Unpack[ReviewOptions]) -> Record:
    """Review a copy that sayso keeps, so that no file of the caller's is overwritten."""
    project = open_project(options.get("cwd"), options.get("watcher"))
    copy = project.repo.home / _PLANS / f"plan-{os.urandom(4).hex()}.md"
    write_atomically(copy, text)
    try:
        return of_plan(project, copy, options)
    except SaysoError:
        copy.unlink()
        raise


def plan_after(record: Record) -> str | None:
    """A plan that was given as text, as its review left it."""
    if record.kind != "review" or not record.review or record.state == "running":
        return None
    path = Path(pinned(Path(record.dir), "request", ReviewRequest).plan or "")
    ours = path.parent == Path(record.dir).parent.with_name(_PLANS) and path.exists()
    return path.read_text(encoding="utf-8") if ours else None


def came_from_review(text: str, cwd: PathLike) -> bool:
    """Whether a recent review found this plan sound, or wrote it."""
    return any(
        (record.verdict == "sound" or (record.review and record.review.plan_diff))
        and (plan_after(record) or "").split() == text.split()
        for record in islice(Store(Repo.discover(cwd)).records(), _RECENT)
    )


def briefing(record: Record) -> dict[str, Any]:
    """The run in brief, with the revised plan if there is one to hand back."""
    revised = plan_after(record) if record.review and record.review.plan_diff else None
    return brief(record) | ({"revised_plan": revised} if revised else {})


def was_told(record: Record) -> bool:
    return _told(record).exists()


def set_told(record: Record, told: bool) -> None:
    with suppress(OSError):
        if told:
            _told(record).touch()
        else:
            _told(record).unlink()


def _told(record: Record) -> Path:
    return Path(record.dir, "told")
