"""From the-loop's config to sayso's. It edits the text, so every comment and all the layout stay."""

import json
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode

from sayso.config import document
from sayso.files import write_atomically
from sayso.model.config import Config, HarnessConfig, Section
from sayso.model.errors import SaysoError

_Edit = tuple[int, int, str]  # start, end, replacement


class Migration(Struct, kw_only=True):
    file: str
    backup: str | None = None  # None if nothing changed
    moved: list[str] = []
    notes: list[str] = []
    unused: list[str] = []


def migrate(path: Path) -> Migration:
    document.parse(path)  # its errors name the line
    original = path.read_bytes()
    text = original.decode("utf-8-sig")
    result = Migration(file=str(path))
    wanted = _load(text) or {}
    gone = _move_arguments(wanted, result)
    result.unused = list(_unused(wanted, Config))
    if not gone:
        return result
    edited = _rewrite(text, wanted, result.moved, gone)
    if (_load(edited) or {}) != wanted:
        raise SaysoError(f"{path} shares values through YAML anchors or merges; move `harnessArgs` by hand")
    backups = (path.with_name(f"{path.name}.bak{f'.{n}' if n else ''}") for n in count())
    backup = next(each for each in backups if not os.path.lexists(each))
    mode = path.stat().st_mode & 0o777
    write_atomically(backup, original, mode)
    write_atomically(path, original.removesuffix(text.encode()) + edited.encode(), mode)
    result.backup = str(backup)
    return result


def _load(text: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        return {None: error}


def _move_arguments(values: dict[Any, Any], result: Migration) -> list[list[str]]:
    """Change `values` in place, and give the keys that are to go from the text."""
    routing = values.get("routing")
    if not isinstance(routing, dict) or "harnessArgs" not in routing:
        return []
    block = routing["harnessArgs"]
    if not isinstance(block, dict):
        result.notes.append(
            "routing.harnessArgs was not a list of arguments for each harness, and is dropped"
        )
        block = {}
    declared = values["harnesses"] if isinstance(values.get("harnesses"), list) else []
    done = [name for name, args in block.items() if _move(name, args, declared, result)]
    for name in done:
        del block[name]
    if block:
        return [["routing", "harnessArgs", str(name)] for name in done]
    del routing["harnessArgs"]
    if routing:
        return [["routing", "harnessArgs"]]
    del values["routing"]
    return [["routing"]]


def _move(name: Any, args: Any, declared: list[Any], result: Migration) -> bool:
    """Says whether the old entry can go."""
    key = f"routing.harnessArgs.{name}"
    names = [entry.get("name") if isinstance(entry, dict) else entry for entry in declared]
    if not isinstance(args, list) or any(isinstance(word, dict | list | None) for word in args):
        result.notes.append(f"{key} was not a list of arguments, and is dropped")
    elif name not in names:
        result.notes.append(f"{key} stays: declare `{name}` under `harnesses`, then migrate again")
        return False
    elif isinstance(entry := declared[names.index(name)], dict) and entry.get("args") is not None:
        result.notes.append(f"{key} is dropped: the harness's own `args` win")
    elif args:
        words = [word if isinstance(word, str) else json.dumps(word, default=str).strip('"') for word in args]
        declared[names.index(name)] = (entry if isinstance(entry, dict) else {"name": name}) | {"args": words}
        result.moved.append(name)
    return True


def _unused(values: dict[Any, Any], section: type[Section], prefix: str = "") -> Iterator[str]:
    known = {each.encode_name: each.type for each in msgspec.structs.fields(section)}
    for key, value in values.items():
        kind = known.get(key)
        if key == "routing" and isinstance(value, dict) and not prefix:
            yield from (f"routing.{inner}" for inner in value)
        elif kind is None:
            yield f"{prefix}{key}"
        elif key == "harnesses" and isinstance(value, list):
            for entry in (each for each in value if isinstance(each, dict)):
                yield from _unused(entry, HarnessConfig, f"harnesses.{entry.get('name')}.")
        elif isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, Section):
            yield from _unused(value, kind, f"{prefix}{key}.")


def _rewrite(text: str, wanted: dict[str, Any], moved: list[str], gone: list[list[str]]) -> str:
    newline = next((each for each in ("\r\n", "\r") if each in text), "\n")
    for keys in gone:
        text = _edited(text, _removal(text, keys, newline))
    for index, entry in enumerate(wanted["harnesses"] if moved else []):
        if isinstance(entry, dict) and entry.get("name") in moved:
            node = _pair(_compose(text), "harnesses")[1].value[index]
            text = _edited(
                text, _addition(text, node, json.dumps(entry["args"], ensure_ascii=False), newline)
            )
    return text


def _edited(text: str, edit: _Edit) -> str:
    return text[: edit[0]] + edit[2] + text[edit[1] :]


def _compose(text: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).compose(text)
    except YAMLError as error:
        raise SaysoError("the file shares values through YAML anchors; move `harnessArgs` by hand") from error


def _pair(mapping: Any, name: str) -> tuple[Any, Any]:
    for key, value in mapping.value:
        if key.value == name:
            return key, value
    raise SaysoError(f"`{name}` comes from a YAML merge; move `harnessArgs` by hand")


def _scalars(node: Any) -> Iterator[Any]:
    if isinstance(node, ScalarNode):
        yield node
    else:
        for child in node.value:
            for part in child if isinstance(child, tuple) else [child]:
                yield from _scalars(part)


def _end(text: str, key: Any, value: Any) -> int:
    """Where an entry's own text ends. The parser's mark for a block runs on over the comments after it."""
    if isinstance(value, MappingNode) and not value.flow_style:
        return _end(text, *value.value[-1])
    if not isinstance(value, ScalarNode) and not value.flow_style:
        return _end(text, key, value.value[-1])
    if value.start_mark.index == value.end_mark.index:  # no value was written
        return text.index(":", key.end_mark.index) + 1
    return len(text[: value.end_mark.index].rstrip())


def _removal(text: str, keys: list[str], newline: str) -> _Edit:
    parent = _compose(text)
    for name in keys[:-1]:
        parent = _pair(parent, name)[1]
    key, value = _pair(parent, keys[-1])
    start, end = key.start_mark.index, _end(text, key, value)
    if parent.flow_style and (comma := re.compile(r"\s*, *").match(text, end)):
        end = comma.end()
    outside_values = list(text[start:end])
    for scalar in _scalars(value):
        for index in range(max(start, scalar.start_mark.index), min(end, scalar.end_mark.index)):
            outside_values[index - start] = " "
    indent = " " * key.start_mark.column
    kept = "".join(
        f"{comment}{newline}{indent}" for comment in re.findall(r"#[^\r\n]*", "".join(outside_values))
    )
    rest = re.compile(r"[ \t]*(\r\n?|\n|\Z)?").match(text, end)
    assert rest
    if rest[1] is not None and text[:start].endswith(
        f"{newline[-1]}{indent}" if start > len(indent) else indent
    ):
        return start - len(indent), rest.end(), (indent + kept).removesuffix(indent)
    return start, rest.start(1) if rest[1] is not None else rest.end(), kept


def _addition(text: str, entry: Any, args: str, newline: str) -> _Edit:
    if isinstance(entry, ScalarNode):
        start, end = entry.start_mark.index, entry.end_mark.index
        return start, end, f"{{name: {text[start:end]}, args: {args}}}"
    if any(key.value == "args" for key, _ in entry.value):  # there, with no value
        key, value = _pair(entry, "args")
        return key.start_mark.index, _end(text, key, value), f"args: {args}"
    key, value = _pair(entry, "name")
    end = value.end_mark.index
    if entry.flow_style:
        return end, end, f", args: {args}"
    end += len(re.split(r"[\r\n]", text[end:], maxsplit=1)[0])
    return end, end, f"{newline}{' ' * key.start_mark.column}args: {args}"
