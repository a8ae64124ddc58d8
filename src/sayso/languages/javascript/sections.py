"""The test side of package.json and of Vite's config."""

from __future__ import annotations

from posixpath import basename
from typing import TYPE_CHECKING

from sayso.languages import parse, sections
from sayso.languages.reach import Joiner, Reach
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import Source

if TYPE_CHECKING:
    from ast_grep_py import SgNode


def joiner(path: str) -> Joiner | None:
    if basename(path).startswith("vite.config."):
        return _vite
    return _package if basename(path) == "package.json" else None


def _package(path: str, code: str, tests: str, reach: Reach) -> str:
    scripts = [("scripts", name) for name in sorted(reach.scripts) if not name.endswith("build")]
    settings = [
        (name,) for name in ("jest", "mocha", "ava", "c8", "nyc", "eslintConfig", "eslintIgnore", "prettier")
    ]
    return sections.with_json_keys(path, code, tests, [*scripts, *settings])


def _vite(path: str, code: str, tests: str, _reach: Reach) -> str:
    mine, theirs = parse(path, code), parse(path, tests)
    if mine is None or theirs is None:
        return code
    own, wanted = _test_entry(mine), _test_entry(theirs)
    if own:
        return nodes.edited(mine.text, [(nodes.span(own), wanted.text() if wanted else "test: {}")])
    outermost = mine.root.find(kind="object")
    if wanted and outermost:
        start = nodes.span(outermost)[0] + 1
        return nodes.edited(mine.text, [((start, start), f"{wanted.text()},")])
    return code


def _test_entry(config: Source) -> SgNode | None:
    for pair in config.find(["pair"]):
        if nodes.text_of(pair, "key").strip("'\"") == "test":
            return pair
    return None
