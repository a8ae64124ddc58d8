"""One YAML file, validated, with errors that name the key and the line."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec
from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from sayso.files import read_text
from sayso.model.config import Config, Section
from sayso.model.errors import UsageError

_Key = str | int
_SIZE_LIMIT = 100_000
_EXPANDED_LIMIT = 3 * _SIZE_LIMIT
_DEPTH_LIMIT = 100
_NODE_SIZE = 10  # so that empty lists, and a long chain of aliases, count too


def parse(path: Path) -> Any:
    """The file's mapping, with its comments and line numbers."""
    text = read_text(path, "config", UsageError, _SIZE_LIMIT)
    try:
        if "&" in text:
            _require_bounded_aliases(path, text)
        document = YAML().load(text)
    except RecursionError as error:
        raise UsageError(f"{path} is nested too deep to be read") from error
    # ruamel lets the last three through, for a value that does not fit its tag or a key that is a list.
    except (YAMLError, ValueError, TypeError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else str(path)
        problem = re.sub("^but ", "", str(getattr(error, "problem", error)))
        raise UsageError(f"{place}: not valid YAML: {problem}{_hint(problem, text)}") from error
    if document is not None and not isinstance(document, dict):
        raise UsageError(f"{path}:1: expected `key: value` lines")
    return {} if document is None else document


def _hint(problem: str, text: str) -> str:
    if "alias" in problem:
        return "; put a value that starts with `*` in quotes"
    if "'\\t'" in problem:
        return "; indent with spaces, not tabs"
    if "\xa0" in text:
        line = text.count("\n", 0, text.index("\xa0")) + 1
        return f"; line {line} has a no-break space, as text from a web page may"
    return ""


def _require_bounded_aliases(path: Path, text: str) -> None:
    """A few lines of aliases of aliases can stand for gigabytes, so measure before anything is built."""
    total = 0
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in YAML().parse(text):
        if isinstance(event, events.CollectionStartEvent):
            open_collections.append((event.anchor, total))
            sizes[event.anchor] = _EXPANDED_LIMIT  # an alias inside it would make it endless
            total += _NODE_SIZE
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = total - start
        elif isinstance(event, events.ScalarEvent):
            sizes[event.anchor] = _NODE_SIZE + len(event.value)
            total += sizes[event.anchor]
        elif isinstance(event, events.AliasEvent):
            total += sizes.get(event.anchor, 0)
        if total > _EXPANDED_LIMIT:
            problem = f"with its aliases filled in, it is over the limit of {_EXPANDED_LIMIT:,} characters"
            raise UsageError(f"{path}:{event.start_mark.line + 1}: {problem}")
        if len(open_collections) > _DEPTH_LIMIT:
            raise RecursionError


def read(path: Path, warnings: list[str]) -> dict[str, Any]:
    document = parse(path)
    values: dict[str, Any] = _plain(document)
    if values.pop("routing", None) is not None:
        warnings.append(f"{path}: `routing` is not used; `sayso migrate-config` moves its arguments")
    if isinstance(entries := values.get("harnesses"), list):
        values["harnesses"] = [{"name": entry} if isinstance(entry, str) else entry for entry in entries]
    try:
        config = msgspec.convert(values, Config)
    except msgspec.ValidationError as error:
        raise _explain(path, document, str(error)) from error
    names = [entry.name for entry in config.harnesses]
    for index, entry in enumerate(config.harnesses):
        if entry.name in names[:index]:
            raise _error(path, document, ["harnesses", index], f"`{entry.name}` is declared twice")
        if entry.default and any(earlier.default for earlier in config.harnesses[:index]):
            raise _error(path, document, ["harnesses", index, "default"], "only one can be the default")
    return values


def _plain(node: Any) -> Any:
    """Built-in types only. A key whose value is commented out counts as absent."""
    if isinstance(node, dict):
        return {str(key): _plain(value) for key, value in node.items() if value is not None}
    if isinstance(node, list):
        return [_plain(item) for item in node]
    return str(node) if isinstance(node, str) else node


def _explain(path: Path, document: Any, message: str) -> UsageError:
    problem, _, place = message.partition(" - at `$")
    keys: list[_Key] = [name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", place)]
    if unknown := re.search(r"unknown field `(.*)`", problem):
        sections = Section.__subclasses__()
        known = {key.lower(): key for section in sections for key in section.__struct_encode_fields__}
        close = get_close_matches(unknown[1].lower(), known, n=1)
        fits = close and known[close[0]] != unknown[1]
        problem = f"unknown key; did you mean `{known[close[0]]}`?" if fits else "unknown key here"
        keys.append(unknown[1])
    problem = problem.replace("`array`", "a list such as [a, b]").replace("`object`", "`key: value` pairs")
    return _error(path, document, keys, problem[0].lower() + problem[1:])


def _error(path: Path, document: Any, keys: list[_Key], problem: str) -> UsageError:
    line, node = 0, document
    for key in keys:
        if key not in (getattr(getattr(node, "lc", None), "data", None) or {}):
            break
        line, node = node.lc.data[key][0], node[key]
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
    return UsageError(f"{path}:{line + 1}: {name}: {problem}")
