"""An agent's JSON answer, read wherever its meaning is plain. Every role's answer comes through here."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from sayso.model.errors import OverLimit, Unreadable
from sayso.parsing import data, forms

T = TypeVar("T")

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_OPENING = re.compile(r'\{\s*+"([^"\n]{1,100}+)"\s*+:')
_STRING_OR_BRACE = re.compile(rf'{_STRING}|[{{}}"]', re.S)
_STRING_OR_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])", re.S)
_ESCAPE_OR_CONTROL = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|[\\\x00-\x1f]')
_MOST_BROKEN = 50  # each costs a pass over the rest of the answer


class NoObject(Unreadable):
    """The answer is words alone, which some roles can still use."""


class _Candidate(NamedTuple):
    value: dict[str, Any] | None
    fault: str
    ends_the_answer: bool


def read_answer(answer: str, form: type[T]) -> T:
    """The object in `answer`, as the struct `form`. Raises Unreadable, with the cause in the prompt's terms.

    Words may stand around the object. `forms.fit` says how freely its values are read.
    """
    candidates = list(_candidates(answer, form))
    if not candidates:
        raise NoObject("it holds no JSON object with the fields that were asked for")
    last = candidates[-1]
    if last.value is None:
        raise Unreadable(f"its JSON object {last.fault}")
    if not last.ends_the_answer and any(each.value != last.value for each in candidates):
        raise Unreadable("it holds several JSON objects that differ, and ends with none of them")
    return forms.fit(last.value, form)


def _candidates(answer: str, form: type) -> Iterator[_Candidate]:
    """The objects that are meant as the answer, whole or not. Quoted code and data are passed over."""
    position, broken = 0, 0
    last_mark = len(answer.rstrip().rstrip("`~").rstrip())
    while broken < _MOST_BROKEN and (opening := _OPENING.search(answer, position)):
        end = _end_of_object(answer, opening.start())
        try:
            value = _load(answer[opening.start() : end or opening.end()])
        except (ValueError, OverLimit) as error:
            broken, position = broken + 1, opening.end()
            if forms.has_field(form, opening[1]):
                yield _Candidate(None, f"is not valid JSON ({error})" if end else "is not closed", False)
            continue
        assert end
        if len(value) == 1 and not forms.resembles(value, form):
            (value,) = value.values()  # as in {"answer": {...}}
        if isinstance(value, dict) and forms.resembles(value, form):
            yield _Candidate(value, "", end >= last_mark)
        position = end


def _end_of_object(text: str, start: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start):
        if token[0] == '"':  # a string that never ends
            break
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None


def _load(text: str) -> Any:
    """JSON, with the slips that leave no doubt: a last comma, a raw line break, a lone backslash."""

    def escaped(found: re.Match[str]) -> str:
        return found[1] or json.dumps(found[0])[1:-1]

    def mended(found: re.Match[str]) -> str:
        return "" if found[0] == "," else _ESCAPE_OR_CONTROL.sub(escaped, found[0])

    return data.load_json(_STRING_OR_LAST_COMMA.sub(mended, text), "it")
