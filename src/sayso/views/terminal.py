"""A run for people: the verdict first, then the evidence, then the next command."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence

from click import style

from sayso.model.record import Question, Record
from sayso.model.verdict import Finding
from sayso.views import reach, witness
from sayso.views.outcome import outcome
from sayso.views.styles import badge, dim, table
from sayso.views.text import (
    count,
    dollars,
    duration,
    exit_word,
    fate,
    first_few,
    one_line,
    place,
    plain,
    pull_request,
    seconds_taken,
    tokens,
)

_WAYS_ON = {
    "task": ("run --retry", "start again"),
    "review": ("review --resume", "go on from this round"),
    "delegate": ("delegate --continue", "go on where it stopped"),
}
_ROWS_SHOWN = 8
_DETAIL_SHOWN, _OBJECTION_SHOWN = 6, 28  # lines


def headline(record: Record) -> str:
    agents = [record.agent.name] if record.agent else []
    agents += [f"challenged by {record.challenge.harness}"] if record.challenge else []
    facts = [", ".join(agents)] if agents else []
    facts += [duration(seconds_taken(record))] if record.final else []
    facts += [tokens(record.usage)] if record.usage.total else []
    facts += [dollars(record.cost)] if record.cost else []
    return f"{badge(record)}  {one_line(record.title, 60)}  {dim(one_line(' · '.join(facts)))}".rstrip()


def summary(record: Record, next_commands: bool = True) -> str:
    commands = _next_commands(record) if next_commands else ()
    blocks = [
        [witness.sentence(record)] if record.witness else [],
        _cause(record),
        _claim(record),
        [f"The agent says: {one_line(message, 300)}" for message in record.messages[-_ROWS_SHOWN:]],
        *(_review(record) if record.review else [_findings(record.findings)]),
        _measured(record),
        _tests(record),
        question_lines(record.question) if record.question else [],
        table((command, dim(purpose)) for command, purpose in commands),
    ]
    return laid_out(headline(record), blocks)


def laid_out(head: str, blocks: Iterable[list[str]]) -> str:
    body = ["\n".join(f"  {line}".rstrip() for line in block) for block in blocks if block]
    return "\n\n".join([head, *body])


def listing(records: Iterable[Record]) -> str:
    rows = ((each.id, badge(each), each.kind, one_line(each.title, 50), dim(_tags(each))) for each in records)
    return "\n".join(table(rows))


def _tags(record: Record) -> str:
    number = record.pull and record.pull.number
    return " ".join(filter(None, [witness.label(record), record.mark, f"#{number}" if number else ""]))


def landings(records: Iterable[Record]) -> str:
    return "\n".join(
        f"{style('✓ landed ', fg='green')}  {record.id}  {record.landed[:10]}"
        if record.landed
        else _refusal(record)
        for record in records
    )


def pull_requests(records: Iterable[Record]) -> str:
    lines = []
    for record in records:
        pull = record.pull
        if record.error or pull is None:
            lines.append(_refusal(record))
            continue
        state = style(f"✓ {pull.state:7}", fg="green")
        lines.append(f"{state}  {record.id}  {one_line(pull.url or pull.branch)}")
        if pull.body:
            advice = f"The remote is not GitHub. Ask there to merge it into {one_line(pull.base)}, with:"
            lines += [dim(advice), "", one_line(pull.title), "", plain(pull.body), ""]
    return "\n".join(lines)


def _refusal(record: Record) -> str:
    return f"{style('✗ refused', fg='red')}  {record.id}\n  {one_line(record.error or '')}"


def items(records: Iterable[Record]) -> str:
    return "\n".join(map(item, records))


def item(record: Record) -> str:
    issue, question = record.item, record.question
    assert issue
    title = record.title.partition(" ")[2]
    head = f"{issue.name}  {record.standing}  {issue.phase}  {one_line(title, 60)}  ({record.id})"
    details = [
        question and f"{question.text} {question.context}",
        issue.dialog and f"A dialog waits for you (`sayso loop attach {issue.name}`): {issue.dialog}",
        record.error,
        issue.pull_url if record.final else None,
    ]
    return "\n".join([head, *(f"  {one_line(line)}" for line in details if line)])


def question_lines(question: Question) -> list[str]:
    lines = [style(line, bold=True) for line in plain(question.text).split("\n")]
    lines += [dim(line) for line in plain(question.context).split("\n") if line]
    return lines + ([f"Options: {', '.join(map(one_line, question.options))}"] if question.options else [])


def _review(record: Record) -> list[list[str]]:
    from sayso.views.review import terminal_blocks

    own = [finding for finding in record.findings if not finding.code.startswith(("review-", "not-reviewed"))]
    return [_findings(own), *terminal_blocks(record)]


def _cause(record: Record) -> list[str]:
    if not record.cut_short:
        return []
    lines = plain(record.error or "").split("\n")
    lines += [dim(f"│ {line[:200]}") for line in plain(record.stderr).strip().split("\n")[-6:] if line]
    if record.changes and record.verdict != "tree-changed":
        lines.append(f"It left partial changes in {count(len(record.changes), 'file')}.")
    return lines


def _claim(record: Record) -> list[str]:
    said = record.report and one_line(record.report.summary, 300)
    return [f'The agent said: "{said}"'] if said else []


def _findings(findings: list[Finding]) -> list[str]:
    deciding = [finding for finding in findings if finding.level != "note"]
    notes = [finding for finding in findings if finding.level == "note"]
    lines: list[str] = []
    for group in (deciding, notes):
        for finding in group[:_ROWS_SHOWN]:
            where = style(f"{one_line(place(finding))}  ", bold=True) if finding.path else ""
            label = dim("note: ") if group is notes else ""
            lines.append(label + where + one_line(finding.message, 500))
            lines += [dim(f"    {line[:200]}") for line in _detail(finding)]
        lines += _more(group)
    return lines


def _detail(finding: Finding) -> list[str]:
    lines = [line for line in plain(finding.detail or "").split("\n") if line]
    if finding.code != "challenge-failed":
        return lines[:_DETAIL_SHOWN]
    # An objection is its test and then its failure, and the reader needs both.
    half = _OBJECTION_SHOWN // 2
    return lines if len(lines) <= _OBJECTION_SHOWN else [*lines[:half], "…", *lines[-half:]]


def _more(rows: Sequence[object]) -> list[str]:
    rest = len(rows) - _ROWS_SHOWN
    return [dim(f"and {rest:,} more; --json has them all")] if rest > 0 else []


def _measured(record: Record) -> list[str]:
    rows = []
    if record.kind == "delegate" and record.checks:
        rows.append((dim("outcome"), one_line(outcome(record))))
    elif record.changes:
        rows.append((dim("changed"), first_few([change.path for change in record.changes], 4, 200)))
    for check in record.checks:
        codes = f"{exit_word(check.before)} → {exit_word(check.after)}"
        ran = f", {count(check.tests, 'test')}" if check.tests else ""
        origin = dim("  (the project's own test command)") if check.source == "found" else ""
        rows.append((dim("checked"), f"{one_line(check.command, 70)}  {codes}{ran}{origin}"))
    rows += [(dim(label), text) for label, text in reach.rows(record)]
    if record.challenge:
        rows.append((dim("challenge"), one_line(witness.challenge_line(record))))
    if record.isolated:
        rows.append((dim("worktree"), one_line(record.worktree)))
    if record.pull:
        rows.append((dim("pushed"), pull_request(record)))
    if record.mark:
        rows.append((dim("now"), fate(record)))
    return table(rows)


def _tests(record: Record) -> list[str]:
    if not record.tests:
        return []
    head = [
        [dim(cell) for cell in row]
        for row in (
            ("", "old test", "old test", "new test", "new test", ""),
            ("", *("old code", "new code") * 2, ""),
        )
    ]
    rows = [
        [
            one_line(row.name, 40),
            *(
                style(cell.replace("unmeasured", "-"), fg={"pass": "green", "fail": "red"}.get(cell))
                for cell in (row.old_on_old, row.old_on_new, row.new_on_old, row.new_on_new)
            ),
            one_line(row.meaning),
        ]
        for row in record.tests[:_ROWS_SHOWN]
    ]
    return table(head + rows) + _more(record.tests)


def _next_commands(record: Record) -> Iterator[tuple[str, str]]:
    name = record.id
    if record.question and record.question.kind == "gate":
        yield one_line(record.question.context), "answer it there"
    elif record.question:
        free = not record.question.closed
        yield f"sayso reply {name} {'TEXT' if free else '--choose OPTION'}", "answer it"
    elif not record.final:
        yield f"sayso wait {name}", "wait for the verdict"
        yield f"sayso logs {name} --follow", "watch it work"
        yield f"sayso cancel {name}", "stop it"
    if record.final:
        yield from _challenge_commands(record)
    if record.changes:
        yield f"sayso diff {name}", "see the change"
    elif os.path.exists(f"{record.dir}/proposal.diff"):
        yield f"sayso diff {name}", "see the proposal"
    if record.mark == "superseded":
        yield f"sayso show {record.superseded}", "see what came of it"
        return
    if record.mark == "conflicting" and record.kind == "task":
        yield f"sayso {'pr' if record.pull else 'land'} {name} --resolve", "have the conflict mended"
    if record.mark == "landed":
        yield f"sayso undo {name}", "revert its commit"
    if record.changes and record.kind != "check" and not record.mark:
        if record.isolated and record.verdict == "proven":
            yield f"sayso land {name}", "merge it into this branch"
            yield f"sayso pr {name}", "update its pull request" if record.pull else "open a pull request"
        elif not record.isolated:
            yield f"sayso undo {name}", "put the tree back"
    if record.verdict in ("error", "refuted"):
        yield f"sayso logs {name}", "read what the agent and the checks printed"
    if record.cut_short and record.agent and record.kind in _WAYS_ON:
        command, purpose = _WAYS_ON[record.kind]
        yield f"sayso {command} {name}", purpose


def _challenge_commands(record: Record) -> Iterator[tuple[str, str]]:
    name, challenge = record.id, record.challenge
    if challenge is None or record.kind == "item":
        return
    if challenge.state == "error":
        yield f"sayso challenge {name}", "take the challenge again"
    elif challenge.standing:
        if record.kind in ("task", "delegate"):
            command = "run" if record.kind == "task" else "delegate"
            yield f"sayso {command} --continue {name}", "send this back to the agent"
        test = shlex.quote(one_line(challenge.standing[0].name))
        yield f"sayso challenge {name} --dismiss {test}", "overrule the objection"
    elif (
        challenge.proving and not record.landed and not any(c.path in challenge.files for c in record.changes)
    ):
        yield f"sayso challenge {name} --keep", "add the challenger's tests to the change"


def questions(records: Iterable[Record]) -> str:
    return "\n\n".join(map(_open_question, records))


def _open_question(record: Record) -> str:
    assert record.question
    lines = [*question_lines(record.question), next(_next_commands(record))[0]]
    return "\n".join([headline(record), *(f"  {line}" for line in lines)])


def undone(record: Record) -> str:
    verbs = {"added": "brought back", "modified": "restored", "deleted": "removed"}
    rows = {}
    for change in record.changes:
        above, git_folder, _ = change.path.partition("/.git/")  # a nested repository takes one line
        rows[above + git_folder] = "restored" if git_folder else verbs[change.status]
    lines = table((dim(verb), one_line(path)) for path, verb in rows.items())
    if not (lines or record.id):
        lines = ["Nothing to put back."]
    for finding in record.findings:
        lines.append(one_line(" ".join(filter(None, [finding.path, finding.message]))))
        lines += [f"    {one_line(finding.detail)}"] if finding.detail else []
    if record.landed:
        lines.append(f"It had landed, so commit {record.landed[:10]} reverts it.")
    if record.id:
        lines.append(f"\nsayso undo {record.id}  {dim('reverse this')}")
    return "\n".join(lines)
