"""A plan under review: reading it, sending only what changed, and wording its revision."""

import codecs
import difflib
from pathlib import Path

from sayso import prompts
from sayso.files import read_text
from sayso.flows.review.request import BUDGET
from sayso.git.core.repo import call
from sayso.masking import masker
from sayso.model.errors import RunError, SaysoError
from sayso.model.review import Sending

_WORTH_A_DIFF = 0.8


def read_plan(path: Path, error: type[SaysoError] = RunError) -> str:
    text = read_text(path, "plan", error, BUDGET)
    if not text.strip():
        raise error(f"the plan {path} is empty")
    return text


def is_ignored(root: Path, path: str) -> bool:
    return call(root, "check-ignore", "-q", "--", path).returncode == 0


def plan_diff(old: str, new: str, name: str) -> str:
    before, after = (text.removesuffix("\n").split("\n") for text in (old, new))
    return "".join(f"{line}\n" for line in difflib.unified_diff(before, after, name, name, lineterm=""))


def present(text: str, earlier: str | None, name: str) -> tuple[Sending, str]:
    """How the plan goes to a thread that last saw `earlier`, and the words that carry it."""
    diff = "" if earlier is None else plan_diff(earlier, text, name)
    if diff and len(diff) <= _WORTH_A_DIFF * len(text):
        lead = f"The plan has been revised. It is at `{name}`, and this is what changed:"
        return "diff", f"{lead}\n\n{prompts.fenced(diff, 'diff')}"
    how: Sending = "full" if earlier is None else "fallback" if diff else "unchanged"
    remark = ", unchanged since the last round" if how == "unchanged" else ""
    lead = f"The plan is at `{name}`{remark}:"
    return how, f"{lead}\n\n{prompts.fenced(text, 'markdown')}"


def revision_of(path: Path, reviewed: str, revised: str) -> bytes | None:
    """The revision in the plan's own line ends, or None if someone has edited the plan since it was read."""
    try:
        current = read_plan(path)
    except RunError:
        return None
    raw = path.read_bytes()
    if masker().text(current) != masker().text(reviewed):
        return raw if current == revised else None
    # After a wait, the revision comes from the journal, where the plan's own secrets stand masked.
    revised = masker().restore(revised, within=current)
    content = revised.replace("\n", "\r\n" if b"\r\n" in raw else "\n").encode(errors="replace")
    return codecs.BOM_UTF8 + content if raw.startswith(codecs.BOM_UTF8) else content
