"""The packages that a Python project asks for, imports and has installed."""

import json
import re
import sys
from collections.abc import Container, Iterable
from pathlib import Path
from posixpath import basename
from typing import Any

from sayso.languages.python import environments
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source
from sayso.model.errors import OverLimit
from sayso.parsing import data

_TABLES = (
    *(("project", "dependencies"), ("project", "optional-dependencies"), ("dependency-groups",)),
    *(("tool", "poetry", name) for name in ("dependencies", "dev-dependencies", "group")),
    *(("tool", "uv", name) for name in ("dev-dependencies", "sources", "override-dependencies")),
    *(("packages",), ("dev-packages",)),  # of a Pipfile
)
_TOOL_TABLES = ("dependency-groups", "dev-dependencies", "dev-packages")
# What projects call the extras, groups and requirement files that their users never install.
_TOOL_SETS = (
    *("dev", "develop", "development", "test", "tests", "testing", "doc", "docs"),
    *("lint", "linting", "typing", "build", "ci"),
)
_SETUP_PY = re.compile(r"(?is)\w*require\w*\s*=\s*(\[.*?\]\s*[,)\n]|\{.*?\})")
_SETUP_CFG = re.compile(
    r"(?m)^(?:install_requires\s*=.*(?:\n[ \t]+.*)*|\[options\.extras_require\](?:\n(?!\[).*)*)"
)


def listed(path: str, text: str) -> list[str] | None:
    name = basename(path)
    if name in ("pyproject.toml", "Pipfile"):
        return _of_toml(path, text)
    text = re.sub(r"(?m)(?:^|\s)#.*", "", text)
    if name == "setup.py":
        return re.findall(r"""['"]([^'"\n]+)['"]""", " ".join(_SETUP_PY.findall(text)))
    if name == "setup.cfg":
        return " ".join(_SETUP_CFG.findall(text)).split() if "[options" in text else None
    if name in ("tox.ini", "noxfile.py") or name.startswith("environment."):
        return None  # they declare packages for environments that their own tools make
    return ["".join(line.split()) for line in text.splitlines() if line.strip()]


def at_runtime(path: str, text: str, linters: Iterable[str]) -> list[str]:
    tool_sets = {*_TOOL_SETS, *linters}
    if basename(path) in ("pyproject.toml", "Pipfile"):
        return _of_toml(path, text, left_out=tool_sets) or []
    if not tool_sets.isdisjoint(re.split(r"[-_.]", basename(path))):
        return []
    return listed(path, text) or []


def _of_toml(path: str, text: str, left_out: Container[str] | None = None) -> list[str] | None:
    """With `left_out`, only what is needed at run time: no table of tools, and no set of these names."""
    try:
        manifest = data.load_toml(text, path)
    except (ValueError, OverLimit):
        return None
    found = []
    for keys in _TABLES:
        entry: Any = manifest
        for key in keys:
            entry = entry.get(key) if isinstance(entry, dict) else None
        if left_out is not None and keys[-1] in _TOOL_TABLES:
            continue
        if (
            left_out is not None
            and keys[-1] in ("optional-dependencies", "group")
            and isinstance(entry, dict)
        ):
            entry = {name: packages for name, packages in entry.items() if name not in left_out}
        entries = entry.items() if isinstance(entry, dict) else entry if isinstance(entry, list) else ()
        found += [json.dumps([keys, each], default=str) for each in entries]
    return found if found or "project" in manifest else None


def imported(source: Source) -> dict[str, int]:
    found: dict[str, int] = {}
    for statement in source.find(["import_statement", "import_from_statement"]):
        modules = statement.field_children("module_name") or statement.field_children("name")
        names = [re.split(r"[.\s]", module.text())[0] for module in modules]
        wanted = [name for name in names if name and name not in sys.stdlib_module_names]
        if wanted and not any(each.kind() == "try_statement" for each in statement.ancestors()):
            for name in wanted:
                found.setdefault(name, nodes.line(statement))
    return found


def distributions(name: str, file: Path, checkout: Path) -> list[str]:
    """Those that hold this top-level module, in the first environment that has it."""
    holds_it = re.compile(rf"(?m)^{re.escape(name)}[/.]")
    folders = [folder for folder in file.parents if folder.is_relative_to(checkout)]
    homes = [folder for folder in folders if environments.has_own(folder)]
    for sites in environments.interpreters(next(iter(homes), checkout)).values():
        for site in sites:
            if (site / name).exists() or any(site.glob(f"{name}.*")):
                records = site.glob("*.dist-info/RECORD")
                holders = [each.parent for each in records if holds_it.search(data.read(each))]
                return [each.name.partition("-")[0] for each in holders]
    return []
