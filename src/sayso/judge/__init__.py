"""The rules. From evidence they give a verdict, or the measurements that they still need."""

from sayso.judge import claims
from sayso.judge.evidence import Evidence, Judgement, Missing, Need
from sayso.judge.wording import last_lines
from sayso.model.errors import RunError
from sayso.model.verdict import CheckSummary, Finding, Verdict


def baseline(evidence: Evidence) -> list[Need]:
    """What can be measured while the agent works."""
    needs = [Need(check=i, code="old") for i, c in enumerate(evidence.checks) if c.source != "hidden"]
    return [need for need in needs if need.name not in evidence.runs]


def judge(evidence: Evidence) -> Judgement | list[Need]:
    try:
        return _judge(evidence)
    except Missing as missing:
        return missing.needs


def _judge(evidence: Evidence) -> Judgement:
    findings = claims.findings(evidence)
    if evidence.report and evidence.report.outcome == "blocked":
        return Judgement(verdict="blocked", findings=findings)
    summaries, proven = [], False
    for index, check in enumerate(evidence.checks):
        old, new = evidence.measure(Need(check=index, code="old"), Need(check=index, code="new"))
        if old.stopped and new.stopped and check.declared:
            raise RunError(new.stopped)
        summaries.append(
            CheckSummary(
                command=check.command, before=old.exit_code, after=new.exit_code, source=check.source
            )
        )
        if new.exit_code and (check.declared or not old.exit_code):
            message = f"`{check.command}` fails."
            findings.append(
                Finding(code="check-failed", level="refuted", message=message, detail=last_lines(new.tail))
            )
        proven |= not new.exit_code and (bool(old.exit_code) or evidence.task.kind != "change")
    levels = {finding.level for finding in findings}
    verdict: Verdict = (
        "refuted"
        if "refuted" in levels
        else "suspect"
        if "suspect" in levels
        else "proven"
        if proven
        else "unproven"
    )
    return Judgement(verdict=verdict, findings=findings, checks=summaries)
