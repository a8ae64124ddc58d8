"""Programs written in shell, which have no tests or definitions for `syntax` to find."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from sayso import languages
from sayso.languages.syntax import nodes

if TYPE_CHECKING:
    from ast_grep_py import SgNode


def is_shell(path: str, text: str | None = None) -> bool:
    return path.endswith((".sh", ".bash")) or bool(re.match(r"#!.*\b(?:ba|da|z)?sh\b", text or ""))


def parsed(text: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text.encode(errors="replace").decode(), "bash").root()


def same_program(old: str | None, new: str | None) -> bool:
    """Whether they differ only in lines that are blank or comments. A `#!` line is neither."""

    def lines(text: str) -> list[str]:
        code = text.split("\n")
        for comment in parsed(text).find_all(kind="comment"):
            if not comment.text().startswith("#!"):
                at = comment.range().start.line
                code[at] = code[at].removesuffix(comment.text()).rstrip()
        return code if "<<" in text else [line for line in code if line]

    return old is not None and new is not None and lines(old) == lines(new)


def only_set_up_differs(old: str, new: str) -> bool:
    """Whether a script kept every statement, and gained only ones that prepare its surroundings."""
    was, now = (nodes.parts(parsed(text)) for text in (old, new))
    kept = Counter(each.text() for each in was)
    used = {each.text() for each in parsed(old).find_all(kind="variable_name")}
    used.update(languages.gathered("steering_variables"))
    gained = [each for each in now if each.text() not in kept]
    is_whole = kept == Counter(each.text() for each in now if each not in gained)
    return is_whole and bool(gained) and all(_prepares(each, used) for each in gained)


def _prepares(statement: SgNode, used: set[str]) -> bool:
    if statement.kind() in ("variable_assignment", "declaration_command", "unset_command"):
        return used.isdisjoint(each.text() for each in statement.find_all(kind="variable_name")[:1])
    return statement.kind() == "command" and nodes.text_of(statement, "name") in ("mkdir", "touch")
