"""A judgement, and a challenge of the same work, as one judgement."""

from collections.abc import Iterator

from msgspec.structs import replace

from sayso.change.roles import is_prose, is_test_path
from sayso.judge.evidence import Evidence, Judgement
from sayso.judge.wording import one_line
from sayso.model.challenge import Challenge, Objection
from sayso.model.findings import finding
from sayso.model.verdict import Finding

AGAIN = "sayso challenge {run}"


def is_due(evidence: Evidence, judgement: Judgement) -> bool:
    """Whether this is work that nothing accuses yet, and that a test could."""
    if judgement.verdict not in ("proven", "unproven") or evidence.task.kind == "inspect":
        return False
    if any(each.code == "comments-only" for each in judgement.findings):
        return False
    return any(not is_prose(path) and not is_test_path(path) for path in evidence.diff.paths)


def combined(judgement: Judgement, challenge: Challenge) -> Judgement:
    findings, notes = judgement.findings, list(_notes(challenge))
    is_proof = bool(challenge.proving) and judgement.lacks_only_a_test
    if is_proof or challenge.standing:
        findings = [each for each in findings if each.code != "no-proof"]

    if challenge.standing:
        objections = [_objecting(each) for each in challenge.standing]
        return replace(judgement, verdict="suspect", witness=None, findings=objections + findings + notes)
    if is_proof or (challenge.proving and judgement.witness == "agent"):
        return replace(judgement, verdict="proven", witness="challenger", findings=findings + notes)
    if challenge.state == "error" and judgement.witness == "agent":
        message = (
            "Only the agent's own tests prove this, and the challenge that was to try it gave no result."
        )
        gap = finding("no-proof", message, command=AGAIN)
        return replace(judgement, verdict="unproven", witness=None, findings=[gap, *notes, *findings])
    return replace(judgement, findings=findings + notes)


def grounds(objection: Objection) -> str:
    if objection.basis == "kept":
        return f"{objection.name} passed before the change, and fails now."
    return f'{objection.name} fails, and the task says: "{one_line(objection.quote or "", 300)}"'


def _objecting(objection: Objection) -> Finding:
    message = f"{objection.reason} {grounds(objection)}".strip()
    return finding(
        "challenge-failed", message, path=objection.path, line=objection.line, detail=objection.shown
    )


def _notes(challenge: Challenge) -> Iterator[Finding]:
    if challenge.error:
        message = f"The challenge by {challenge.harness} gave no result: {challenge.error}"
        yield finding("challenge-error", message, command=AGAIN)
    for each in challenge.objections:
        if each.dismissed:
            message = f"You dismissed the objection {each.name}. {each.reason}".strip()
            yield finding("challenge-dismissed", message, path=each.path, line=each.line)
        elif each.dispute:
            message = f"The agent disputes this: {each.dispute}"
            yield finding("challenge-disputed", message, path=each.path, line=each.line)
    for remark in challenge.remarks:
        yield finding(
            "challenge-note", remark.message, path=remark.path, line=remark.line, detail=remark.detail
        )
    for reason in challenge.left_out:
        yield finding("challenge-note", f"A file of the challenger's was not taken: {reason}.")
