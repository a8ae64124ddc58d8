"""Reading a delegate's answer: its sections, its tool calls, and the status on its last line."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sayso.parsing.tool_calls import FENCE_TAG, AskLead, ToolCall, read_calls

Status = Literal["DONE", "NEEDS_FOLLOW_UP"]

_STATUSES: dict[str, Status] = {"STATUS:DONE": "DONE", "STATUS:NEEDS_FOLLOW_UP": "NEEDS_FOLLOW_UP"}
_FENCE = re.compile(r"( *+)(`{3,}+|~{3,}+)([^`]*+)")
_HEADING = re.compile(r" {0,3}(#{1,6}) ")
_SECTION = re.compile(
    r" {0,3}(?:#{1,6} ++)?\**+(?:\d[.)] *+)?\**+"
    r"(TASK|MUST[ _-]DO|VERIFICATION|NOTES)\**(?: *[:：]\**(.*)|[ #]*)",
    re.IGNORECASE,
)
_ITEM = re.compile(r" {0,3}(?:[-*+]|\(?(?:\d{1,2}|[A-Za-z])[.)]) +(\S.*)")
_LEADING_CODE = re.compile(r"^(?:[-*+] +|\d+[.)] +)?`([^`\n]+)`", re.MULTILINE)
_ASKED_TO_RUN = re.compile(r"(?:^|[-*.] |please |you )run:? `([^`\n]+)`", re.IGNORECASE | re.MULTILINE)
_DIFF_START = ("diff --git ", "--- ", "*** Begin Patch")
_SHELLS = ("sh", "bash", "shell", "zsh", "console")


class DelegateAnswer(NamedTuple):
    status: Status | None
    summary: str
    prose: str  # all of it but the diff and the calls
    diff: str
    notes: str
    question: str
    options: list[str]
    commands: list[str]  # named in the text, and so never run unasked
    calls: list[ToolCall]
    rejection: str | None  # why its tool calls were not accepted

    @property
    def asks(self) -> list[AskLead]:
        return [call for call in self.calls if isinstance(call, AskLead)]

    @property
    def follows_up(self) -> bool:
        """Work with an open question is not done, whatever its status says."""
        return self.status == "NEEDS_FOLLOW_UP" or bool(self.asks)


class _Block(NamedTuple):
    """A line of prose, or a whole fence."""

    text: str
    tags: list[str] | None = None
    closed: bool = True

    @property
    def is_diff(self) -> bool:
        if self.tags is None:
            return False
        return self.tags[0] in ("diff", "patch") if self.tags else self.text.startswith(_DIFF_START)

    @property
    def is_calls(self) -> bool:
        return FENCE_TAG in (self.tags or ())


def parse_answer(answer: str) -> DelegateAnswer:
    lines = answer.removeprefix("\ufeff").replace("\r\n", "\n").rstrip().split("\n")
    status = _STATUSES.get(re.sub(r"[*`\s]", "", lines[-1]).removesuffix(".").upper())
    blocks = list(_blocks(lines[:-1] if status else lines))
    if blocks and not blocks[-1].closed:  # the last line is then code, and the answer may be cut short
        status = None
    sections = _sections(blocks)
    rest = [block for name in ("", "TASK", "MUST DO") for block in sections[name]]
    notes = _prose(sections["NOTES"])
    question = notes or _last_paragraph(blocks)
    calls, rejection = read_calls([block.text for block in blocks if block.is_calls])
    return DelegateAnswer(
        status=status,
        summary=_prose(sections["TASK"]) or _prose(rest),
        prose=_prose(blocks),
        diff="".join(f"{block.text}\n" for block in sections["MUST DO"] if block.is_diff),
        notes=notes,
        question=question,
        options=_options(question),
        commands=_commands(sections, question),
        calls=calls,
        rejection=rejection,
    )


def _blocks(lines: list[str]) -> Iterator[_Block]:
    """Unlike in CommonMark, a fence indented further does not close: it is context in a diff of Markdown."""
    rest = iter(lines)
    for line in rest:
        if not (opening := _FENCE.fullmatch(line)):
            yield _Block(line)
            continue
        indent, fence, info = opening.groups()
        closing = re.compile(rf" {{0,{len(indent)}}}{fence}{fence[0]}*\s*")
        body: list[str] = []
        closed = False
        for inner in rest:
            if closed := bool(closing.fullmatch(inner)):
                break
            body.append(inner.removeprefix(indent))
        yield _Block("\n".join(body), info.lower().split(), closed)


def _sections(blocks: list[_Block]) -> dict[str, list[_Block]]:
    """The blocks under each known heading, and under "" all others."""
    sections: dict[str, list[_Block]] = {
        name: [] for name in ("", "TASK", "MUST DO", "VERIFICATION", "NOTES")
    }
    name, level = "", 0
    for block in blocks:
        heading = _HEADING.match(block.text) if block.tags is None else None
        if block.tags is None and (known := _SECTION.fullmatch(block.text)):
            name, level = re.sub("[_-]", " ", known[1].upper()), len(heading[1]) if heading else 6
            block = _Block((known[2] or "").strip())
        elif heading and len(heading[1]) <= level:
            name = ""
        sections[name].append(block)
    return sections


def _prose(blocks: list[_Block]) -> str:
    return "\n".join(block.text for block in blocks if not (block.is_diff or block.is_calls)).strip()


def _last_paragraph(blocks: list[_Block]) -> str:
    """With the paragraph before it, if it is only a list of what that one offers."""
    is_prose = [block.tags is None and not _SECTION.fullmatch(block.text) for block in blocks]
    text = "\n".join(block.text if prose else "" for block, prose in zip(blocks, is_prose, strict=True))
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return "\n\n".join(paragraphs[-2 if _ITEM.match(paragraphs[-1]) else -1 :])


def _options(question: str) -> list[str]:
    """The list that follows a question. A list of questions, or of remarks before one, offers nothing."""
    lines = question.split("\n")
    first = next((at for at, line in enumerate(lines) if _ITEM.match(line)), 0)
    items = [match[1].strip() for line in lines[first:] if (match := _ITEM.match(line))]
    introduced = re.search(r"[?？]|\b(?:options|choices|choose|pick)\b", "\n".join(lines[:first]), re.I)
    offered = introduced and len(items) > 1 and not any(item.endswith("?") for item in items)
    return items if offered else []


def _commands(sections: dict[str, list[_Block]], question: str) -> list[str]:
    fences = [b for b in sections["VERIFICATION"] if b.tags is not None and set(b.tags) <= {*_SHELLS}]
    fences += [block for block in sections["NOTES"] if block.tags and block.tags[0] in _SHELLS]
    verification = _prose([block for block in sections["VERIFICATION"] if block.tags is None])
    found = [
        *(_script(fence.text) for fence in fences),
        *_LEADING_CODE.findall(verification),
        *_ASKED_TO_RUN.findall(f"{verification}\n{question}"),
    ]
    return list(dict.fromkeys(command.strip() for command in found if command.strip()))


def _script(text: str) -> str:
    """In a transcript, only the lines after a prompt are commands."""
    typed = re.findall(r"^\$ (.+)", text, re.MULTILINE)
    return "\n".join(typed) or text
