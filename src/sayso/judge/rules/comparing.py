"""Two versions of one test, side by side."""

import re
from collections import Counter
from collections.abc import Collection

from sayso.judge.shapes import Shape, Tokens
from sayso.judge.wording import one_line
from sayso.languages.syntax import nodes

_INEXACT = re.compile(r"^[<>]=?$|approx|almost|close|less|greater|^abs$", re.I)
_CATCHING = {"AssertionError", "BaseException", "__exit__"}


def _asks_for_less(old: Shape, new: Shape) -> bool:
    """A value or a row is gone, or more can get round its assertions. A row may gain a column."""
    lost, gained = (
        [{value for column in row for value in column} for row in rows]
        for rows in (old.rows - new.rows, new.rows - old.rows)
    )
    has_rows = all(not row or any(row <= other for other in gained) for row in lost)
    return bool(old.values - new.values) or new.escapes > old.escapes or not has_rows


def keeps_values(old: Shape, new: Shape, moved: Collection[str], in_order: bool) -> bool:
    """Whether the new test still asserts all that the old one did, but for names that moved."""
    if _asks_for_less(old, new):
        return False
    free = list(new.assertions)
    for assertion in old.assertions:
        following = [*assertion[1:], ""]
        lasting = [
            token
            for token, after in zip(assertion, following, strict=True)
            if token not in moved
            and token not in "(),.::"
            and (after not in (".", "::", "=") or token in new.names)
        ]
        fitting = [
            each
            for each in free
            if _is_within(lasting, each, in_order) and _operators(each) == _operators(assertion)
        ]
        if not fitting:
            return False
        free.remove(min(fitting, key=len))
    return True


def _operators(assertion: Tokens) -> list[str]:
    return [token for token in assertion if token in ("not", "abs", "+", "*", "/", "%")]


def _is_within(part: list[str], whole: Tokens, in_order: bool) -> bool:
    remaining = iter(whole)
    return all(token in remaining for token in part) if in_order else not Counter(part) - Counter(whole)


def only_set_up_differs(old: Shape, new: Shape) -> bool:
    """Inputs, assertions and expected values all remain, and nothing new can get round them."""
    keeps_assertions = bool(old.assertions) and not Counter(old.assertions) - Counter(new.assertions)
    return keeps_assertions and not _asks_for_less(old, new) and not _gets_round(old, new)


def only_inputs_differ(old: Shape, new: Shape, inputs: set[str]) -> bool:
    """It asserts the same, as exactly and of as many cases, of other values. `inputs` are the old calls'."""
    swaps = {pair for pair in swapped_values(old, new) if pair[0] in inputs}
    was, now = (
        [tuple("" if token in values else token for token in each) for each in shape.assertions]
        for shape, values in ((old, {a for a, _ in swaps}), (new, {b for _, b in swaps}))
    )
    is_exact = not any(_INEXACT.search(token) for each in was for token in each if token[:1] != '"')
    is_as_wide = new.rows.total() >= old.rows.total() and bool(new.values - old.values)
    return bool(was) and was == now and is_exact and is_as_wide and not _gets_round(old, new)


def _gets_round(old: Shape, new: Shape) -> bool:
    """Whether something new can keep an assertion from running, from failing, or from meeting the code."""
    if new.escapes > old.escapes or new.nesting > old.nesting:
        return True
    asserted = {a for each in old.assertions for a, b in zip(each, [*each[1:], ""], strict=True) if b != "."}
    imported = {each.name for each in old.support if each.imported}
    rebound = {name for name, _ in new.bindings - old.bindings}
    shadowed = rebound & imported & {name for name, count in _times_bound(new).items() if count > 1}
    called = {name for name, _ in old.calls}
    named = {value[1:] for value in new.values - old.values}  # as in `vars(code)["name"] = ...`
    replaced = (new.patched - old.patched) & (called | asserted) | named & called
    return bool(rebound & asserted or shadowed or replaced or _CATCHING & (new.names - old.names))


def _times_bound(shape: Shape) -> Counter[str]:
    return Counter(name for name, _ in shape.bindings)


def swapped_values(old: Shape, new: Shape) -> set[tuple[str, str]]:
    """Each value that was put in another's place, if the edit is no more than that."""
    was, now = ([token for part in each.parts for token in nodes.tokens(part)] for each in (old, new))
    swaps = {pair for pair in zip(was, now, strict=False) if pair[0] != pair[1]}
    return (
        swaps
        if len(was) == len(now) and all(a in old.values and b in new.values for a, b in swaps)
        else set()
    )


def difference(old: Shape | None, new: Shape | None) -> str | None:
    """The lines that went and the lines that came."""
    return changed_lines(old.lines() if old else [], new.lines() if new else [])


def changed_lines(old: list[str], new: list[str], most: int = 3) -> str | None:
    went, came = Counter(old) - Counter(new), Counter(new) - Counter(old)
    shown = []
    for sign, lines in (("-", list(went)), ("+", list(came))):
        shown += [f"{sign} {one_line(line)}" for line in lines[:most]]
        shown += [f"{sign} … {len(lines) - most} more"] if len(lines) > most else []
    return "\n".join(shown) or None
