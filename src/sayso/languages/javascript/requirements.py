"""The packages that a package.json asks for, and that its code imports."""

import json
from pathlib import Path

from sayso.languages.javascript import project
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source

_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_TABLES_OF_PINS = ("overrides", "resolutions", "pnpm")
# Modules of Node's own, whose names are also those of packages that others often bring in.
_SHADOWED = {"assert", "buffer", "constants", "crypto", "domain", "events", "fs", "http", "https", "os"}
_SHADOWED |= {"path", "process", "punycode", "querystring", "stream", "string_decoder", "url", "util", "zlib"}


def listed(path: str, text: str) -> list[str]:
    manifest = project.decoded(text, path)
    found = []
    for name in (*_TABLES, *_TABLES_OF_PINS):
        if isinstance(table := manifest.get(name), dict):
            found += [json.dumps([name, *entry]) for entry in table.items()]
    return found


def imported(source: Source) -> dict[str, int]:
    specifiers = [each.field("source") for each in source.find(["import_statement", "export_statement"])]
    for call in source.root.find_all(any=[{"pattern": "require($NAME)"}, {"pattern": "import($NAME)"}]):
        if not any(each.kind() == "try_statement" for each in call.ancestors()):
            specifiers.append(call.get_match("NAME"))
    found: dict[str, int] = {}
    for specifier in filter(None, specifiers):
        steps = specifier.text()[1:-1].split("/")
        is_a_package = steps[0] and not steps[0].startswith((".", "#")) and ":" not in steps[0]
        if specifier.kind() == "string" and is_a_package and steps[0] not in _SHADOWED:
            found.setdefault("/".join(steps[: 1 + steps[0].startswith("@")]), nodes.line(specifier))
    return found


def installed(name: str, file: Path, checkout: Path) -> list[str]:
    for folder in file.parents:
        package = folder / "node_modules" / name
        if folder.is_relative_to(checkout) and (package / "package.json").is_file():
            return [name]
    return []
