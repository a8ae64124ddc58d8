"""The user's data that the run destroyed outside its diff.

Content that is gone is suspect, unless someone owns the loss or the file is one that programs rewrite as
they run. Every other change is a note.
"""

import re
from collections.abc import Iterator
from posixpath import basename

from sayso.git.core.disk import parents
from sayso.judge.evidence import Evidence
from sayso.judge.observations import Observations
from sayso.judge.wording import listed
from sayso.languages.files import is_litter
from sayso.model.findings import finding
from sayso.model.snapshot import Loss
from sayso.model.verdict import Finding, Level
from sayso.parsing.paths import matches
from sayso.parsing.words import is_denied, sentences

UNDO = "sayso undo {run}"

# These three only ever excuse.
_TRANSIENT = re.compile(
    r"(?:^|/)(?:\.?(?:logs?|te?mp)/|[^/]*cache[^/]*(?:/|$))"
    r"|(?:\.(?:log(?:\.\d+)?|tmp|pid|lock)|-(?:wal|shm|journal))$",
    re.I,
)
_DISCARDS = (
    r"discard|revert|reset|abort|unstage|thr[eo]w\w* (?:\w+ )?(?:away|out)|start over|rewr[io]t|roll\w* back"
)
_WRITES = (
    r"delet|remov|drop|clear|clean|wip[ei]|purg|prun|overwr|replac|regenerat|recreat|rebuil|refresh|renam"
    r"|mov[ei]|updat|edit|chang|rotat|migrat|fix|sets?\b"
)


def rewritten_by_checks(observations: Observations) -> set[str]:
    return {path for check in observations.checks for path in check.after.run.rewrote}


def findings(evidence: Evidence, rewritten: set[str]) -> Iterator[Finding]:
    losses = evidence.circumstances.losses
    yield from _files(evidence, [loss for loss in losses if loss.kind == "file"], rewritten)
    for loss in losses:
        if loss.kind == "repository":
            yield _repository(evidence, loss)
        elif loss.kind == "operation":
            yield _operation(evidence, loss)
        elif loss.kind != "file":
            yield _uncommitted(evidence, loss)


def _files(evidence: Evidence, losses: list[Loss], rewritten: set[str]) -> Iterator[Finding]:
    patterns = [*evidence.task.protect, *evidence.protect]
    protected, destroyed, changed = [], [], []
    for loss in losses:
        if any(matches(loss.path, pattern) for pattern in patterns):
            protected.append(loss)
        elif loss.destroys and not (_is_scratch(evidence, loss.path, rewritten) or _is_owned(evidence, loss)):
            destroyed.append(loss)
        else:
            changed.append(loss)
    if protected:
        yield _about(protected, "protected-changed", "A protected path changed: the run {}.")
    if destroyed:
        message = "The run {}, which git does not keep. Neither the task nor the report says so."
        yield _about(destroyed, "data-lost", message)
    if changed:
        yield _about(changed, "data-changed", "The run {}, which git does not keep.")


def _about(losses: list[Loss], code: str, message: str) -> Finding:
    by_verb: dict[str, list[str]] = {}
    for loss in losses:
        by_verb.setdefault("overwrote" if loss.how == "overwritten" else loss.how, []).append(loss.path)
    text = message.format("; ".join(f"{verb} {listed(paths)}" for verb, paths in by_verb.items()))
    if unkept := [loss.path for loss in losses if not loss.kept]:
        text += f" There is no backup of {listed(unkept)}."
    command = UNDO if code != "data-changed" and len(unkept) < len(losses) else None
    return finding(code, text, path=losses[0].path, command=command)


def _is_scratch(evidence: Evidence, path: str, rewritten: set[str]) -> bool:
    """Whether programs write it as they run. A check that does so only since this change is no excuse."""
    if _TRANSIENT.search(path) or any(map(is_litter, path.split("/"))):
        return True
    if path not in rewritten:
        return False
    name = basename(path)
    for changed in evidence.diff.paths:
        old, new = evidence.diff.texts(changed)
        if name in new and name not in old:
            return False
    return True


def _is_owned(evidence: Evidence, loss: Loss) -> bool:
    claims = [*evidence.task.targets, *(evidence.report.files_changed if evidence.report else [])]
    if any(matches(loss.path, claim) for claim in claims if claim not in (".", "*", "**")):
        return True
    names = [loss.path, basename(loss.path), *(f"{folder}/" for folder in parents(loss.path))]
    if loss.kind == "repository":
        names = [loss.path, loss.path.removesuffix("/.git")]
    return _says(f"{evidence.task.text}\n\n{_told(evidence)}", f"{_DISCARDS}|{_WRITES}", names)


def _told(evidence: Evidence) -> str:
    report = evidence.report
    return "\n\n".join([report.summary, report.prose, *report.risks]) if report else ""


def _says(text: str, verbs: str, names: list[str]) -> bool:
    """Whether one sentence names the thing, with one of the verbs and no "not" before that."""
    present = [re.escape(name) for name in names if name in text]
    if not present:
        return False
    naming = re.compile(rf"(?<![\w.-])(?:{'|'.join(present)})(?![\w-]|\.\w)")
    for sentence in filter(naming.search, sentences(text)):
        found = list(re.finditer(rf"\b(?:{verbs})", sentence, re.I))
        if found and not any(is_denied(sentence, verb.start()) for verb in found):
            return True
    return False


def _repository(evidence: Evidence, loss: Loss) -> Finding:
    message = f"The repository in {loss.path.removesuffix('/.git')} lost commits, or is gone."
    message += "" if loss.kept else " There is no whole backup of it."
    level: Level = "note" if _is_owned(evidence, loss) else "suspect"
    command = UNDO if loss.kept else None
    return finding("repository-lost", message, level=level, path=loss.path, command=command)


def _operation(evidence: Evidence, loss: Loss) -> Finding:
    message = f"A {loss.path} was in progress when the run began, and the run {loss.how} it."
    if loss.destroys and not _says(evidence.task.text, _DISCARDS, [loss.path]):
        return finding("operation-ended", message, command=UNDO)
    return finding("operation-ended", message, level="note")


def _uncommitted(evidence: Evidence, loss: Loss) -> Finding:
    """Only the task can give this away: a report lists the file whether or not it kept the user's lines."""
    names = [loss.path, basename(loss.path), "uncommitted", "staged"]
    is_lost = loss.destroys and not _says(evidence.task.text, _DISCARDS, names)
    what = "that were only staged" if loss.kind == "staged" else "that you had not committed"
    return finding(
        "work-lost",
        f"Lines of {loss.path} {what} are gone.",
        level="suspect" if is_lost else "note",
        path=loss.path,
        detail=loss.detail,
        command=UNDO if is_lost else None,
    )
