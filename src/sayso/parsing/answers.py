"""An agent's JSON answer."""

from typing import TypeVar

import msgspec

from sayso.model.errors import RunError
from sayso.parsing import markdown

T = TypeVar("T")


def json_part(answer: str) -> str | None:
    """The answer if it is a JSON object, or the fenced object that ends it."""
    text = answer.strip().removeprefix("\ufeff")
    if text.startswith("{"):
        return text
    if not text.endswith(("```", "~~~")):
        return None
    fence = markdown.lines(text)[-1].fence
    return fence.content if fence and fence.content.lstrip().startswith("{") else None


def decode_answer(answer: str, form: type[T]) -> T:
    text = json_part(answer)
    if text is None:
        raise RunError("the agent's answer is not the JSON object that was asked for")
    try:
        return msgspec.json.decode(text.encode(errors="replace"), type=form)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RunError(f"the agent's answer is malformed: {error}") from error
