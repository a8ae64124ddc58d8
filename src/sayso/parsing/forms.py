"""Fitting what a model wrote to the struct that it was asked for, and saying what does not fit."""

import json
import re
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from sayso.model.errors import Unreadable

T = TypeVar("T")

_FIRST_OF_A_RANGE = re.compile(r"\s*L?(\d{1,9})(?:\s*[-–,:]\s*L?\d+)*\s*")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def fit(value: dict[str, Any], form: type[T]) -> T:
    """Names and choices in any case, one value for a list, null for an empty one, and numbers in quotes.

    A field without a default must be there, unless it may be null: its content may hide under another name.
    """
    try:
        return msgspec.convert(_fitted(value, inspect.type_info(form), ""), form)
    except msgspec.ValidationError as error:  # a limit that the struct sets
        raise Unreadable(str(error)) from error


def has_field(form: type, name: str) -> bool:
    return _bare(name) in _field_names(form)


def resembles(value: dict[str, Any], form: type) -> bool:
    """Whether the object has nothing but fields of the form, or at least half of them."""
    fields, keys = _field_names(form), set(map(_bare, value))
    shared = len(fields & keys)
    return shared > 0 and (shared == len(keys) or 2 * shared >= len(fields))


def outline(form: type) -> str:
    """The form as a model is shown it: `{"verdict": "SOUND" | "UNSOUND", "notes": [string]}`."""
    return _outline(inspect.type_info(form))


def _field_names(form: type) -> set[str]:
    return {_bare(field.encode_name) for field in msgspec.structs.fields(form)}


def _bare(word: str) -> str:
    return re.sub(r"[\W_]+", "", word).casefold()


def _fitted(value: Any, kind: inspect.Type, place: str) -> Any:
    match kind, value:
        case inspect.Metadata(), _:
            return _fitted(value, kind.type, place)
        case inspect.AnyType(), _:
            return value
        case inspect.UnionType(), _:
            return _one_of(value, kind, place)
        case inspect.StructType(), dict():
            return _fields(value, kind, place)
        case inspect.ListType(), None | "":
            return []
        case inspect.ListType(), _:
            items = value if isinstance(value, list) else [value]
            return [_fitted(item, kind.item_type, f"{place}[{at}]") for at, item in enumerate(items)]
    if (plain := _scalar(value, kind)) is None:
        raise _misfit(value, kind, place)
    return plain


def _scalar(value: Any, kind: inspect.Type) -> str | int | float | None:
    match kind, value:
        case inspect.LiteralType(), str() | int():
            return next((each for each in kind.values if _bare(str(each)) == _bare(str(value))), None)
        case inspect.BoolType(), bool() | str():
            return _TRUTHS.get(_bare(str(value)))
        case _, bool():
            return None
        case inspect.StrType(), str() | int() | float():
            return str(value).encode(errors="replace").decode()
        case inspect.StrType(), list() if all(isinstance(line, str) for line in value):
            return _scalar("\n".join(value), kind)
        case inspect.IntType(), int() | str() if number := _FIRST_OF_A_RANGE.fullmatch(str(value)):
            return int(number[1])
        case inspect.FloatType(), int() | float():
            return float(value)
    return None


def _one_of(value: Any, kind: inspect.UnionType, place: str) -> Any:
    if kind.includes_none and value in (None, ""):
        return None
    choices = [each for each in kind.types if not isinstance(each, inspect.NoneType)]
    for choice in choices[1:]:
        with suppress(Unreadable):
            return _fitted(value, choice, place)
    return _fitted(value, choices[0], place)


def _fields(value: dict[str, Any], kind: inspect.StructType, place: str) -> dict[str, Any]:
    given = {_bare(key): each for key, each in value.items()}
    fitted, missing = {}, []
    for field in kind.fields:
        name = field.encode_name
        found = value.get(name, given.get(_bare(name)))
        may_be_null = isinstance(field.type, inspect.UnionType) and field.type.includes_none
        if found is None and not field.required:
            continue
        if _bare(name) in given or may_be_null:
            fitted[name] = _fitted(found, field.type, f"{place}.{name}".lstrip("."))
        else:
            missing.append(f"`{name}`")
    if missing:
        raise Unreadable(f"{f'`{place}`' if place else 'its JSON object'} lacks {', '.join(missing)}")
    return fitted


def _misfit(value: Any, kind: inspect.Type, place: str) -> Unreadable:
    return Unreadable(f"`{place}` is {json.dumps(value)[:80]}, and must be {_outline(kind)}")


def _outline(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _outline(kind.type)
        case inspect.StructType():
            fields = [f'"{field.encode_name}": {_outline(field.type)}' for field in kind.fields]
            return "{" + ", ".join(fields) + "}"
        case inspect.ListType():
            return f"[{_outline(kind.item_type)}, ...]"
        case inspect.UnionType():
            return " | ".join(map(_outline, kind.types))
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
    names: dict[type, str] = {
        inspect.StrType: "a string",
        inspect.IntType: "a whole number",
        inspect.FloatType: "a number",
        inspect.BoolType: "true | false",
        inspect.NoneType: "null",
    }
    return names.get(type(kind), "any value")
