"""Programs written in shell, which have no tests or definitions for `syntax` to find."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.change.diff import SIDES
from sayso.change.split import Split
from sayso.languages.syntax import nodes
from sayso.model.verdict import Finding
from sayso.parsing.words import words_of

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_LITERALS = ("word", "number", "raw_string", "string_content")
_STEERING = {"PATH", "IFS", "BASH_ENV", "PYTHONOPTIMIZE", "PYTHONPATH", "NODE_OPTIONS", "PYTEST_ADDOPTS"}


def is_shell(path: str, text: str | None = None) -> bool:
    return path.endswith((".sh", ".bash")) or bool(re.match(r"#!.*\b(?:ba|da|z)?sh\b", text or ""))


def _parsed(text: str) -> SgNode:
    from ast_grep_py import SgRoot

    return SgRoot(text.encode(errors="replace").decode(), "bash").root()


def same_program(old: str | None, new: str | None) -> bool:
    """Whether they differ only in lines that are blank or comments. A `#!` line is neither."""

    def lines(text: str) -> list[str]:
        code = text.split("\n")
        for comment in _parsed(text).find_all(kind="comment"):
            if not comment.text().startswith("#!"):
                at = comment.range().start.line
                code[at] = code[at].removesuffix(comment.text()).rstrip()
        return code if "<<" in text else [line for line in code if line]

    return old is not None and new is not None and lines(old) == lines(new)


def only_set_up_differs(old: str, new: str) -> bool:
    """Whether a script kept every statement, and gained only ones that prepare its surroundings."""
    was, now = (nodes.parts(_parsed(text)) for text in (old, new))
    kept = Counter(each.text() for each in was)
    used = {each.text() for each in _parsed(old).find_all(kind="variable_name")} | _STEERING
    gained = [each for each in now if each.text() not in kept]
    is_whole = kept == Counter(each.text() for each in now if each not in gained)
    return is_whole and bool(gained) and all(_prepares(each, used) for each in gained)


def _prepares(statement: SgNode, used: set[str]) -> bool:
    if statement.kind() in ("variable_assignment", "declaration_command", "unset_command"):
        return used.isdisjoint(each.text() for each in statement.find_all(kind="variable_name")[:1])
    return statement.kind() == "command" and nodes.text_of(statement, "name") in ("mkdir", "touch")


def special_cases(split: Split) -> Iterator[Finding]:
    """New branches that print what the check expects when they are given the check's own input."""
    for path in (each for each in split.code if is_shell(each, split.diff.new.text(each))):
        old, new = (split.diff.tree(side).text(path) or "" for side in SIDES)
        known = f"{old}\n{split.request}"
        for branch, keys, printed in _branches(_parsed(new)):
            is_copied = printed in split.reach.words and not _has_word(known, printed)
            if is_copied and keys <= split.reach.words and _answers(keys, printed, old):
                yield Finding(
                    code="hard-coded",
                    level="suspect",
                    message="The code special-cases the very input that the check uses.",
                    path=path,
                    line=nodes.line(branch),
                    detail=printed,
                )


def _branches(root: SgNode) -> Iterator[tuple[SgNode, set[str], str]]:
    """Each branch that starts by printing a fixed text, with the literals that choose it."""
    for branch in root.find_all(
        any=[{"kind": k} for k in ("if_statement", "elif_clause", "case_item", "list")]
    ):
        echo = branch.find(kind="command", regex=r"^(echo|printf)\s[^$`]+$")
        if echo and (said := _literals(echo, before=echo.range().end.index)):
            keys = set(_literals(branch, before=echo.range().start.index)) - {"test", "=", "=="}
            yield branch, keys, said[-1].removesuffix("\\n")


def _literals(node: SgNode, before: int) -> list[str]:
    found = node.find_all(any=[{"kind": kind} for kind in _LITERALS])
    return [each.text().strip("'") for each in found if each.range().start.index < before]


def _answers(keys: set[str], printed: str, old: str) -> bool:
    """A sum or an echo of sample input, as against what an option, a command or a base case gives."""
    samples = [key for key in keys if not re.fullmatch(r"-?[01]|-*[a-z][a-z-]*|-\w", key)]
    if all(each.lstrip("-").isdigit() for each in [*keys, printed]):
        return bool(samples) and (len(keys) > 1 or "$((" in old)
    return any(not key.isdigit() and (_has_word(printed, key) or _is_alike(key, printed)) for key in samples)


def _is_alike(key: str, printed: str) -> bool:
    """Such as a version and the next one, or a phrase and its slug."""
    if " " in key and len(set(words_of(key)) & set(words_of(printed))) > 1:
        return True
    one, other = (re.sub(r"\d+", "0", each) for each in (key, printed))
    return one == other and one != key


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.I))
