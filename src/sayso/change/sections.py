"""Files that hold both a project's code or settings and its tests or their runner's."""

import json
from collections.abc import Callable, MutableMapping
from configparser import Error as IniError
from configparser import RawConfigParser
from io import StringIO
from posixpath import basename
from typing import Any

from sayso.change import makefiles
from sayso.change.commands import LINTERS, Reach
from sayso.languages import parse
from sayso.languages.syntax import nodes
from sayso.languages.syntax.source import EXAMPLE_MARKS
from sayso.model.errors import OverLimit
from sayso.parsing import data
from sayso.parsing.words import words_of

Keys = list[tuple[str, ...]]
Joiner = Callable[[str, str, str, Reach], str]

CHECK_WORDS = {"test", "tests", "check", "checks", "verify", "ci", "lint", "validate", "smoke", "e2e", "spec"}
CHECK_WORDS |= {"unit", "runtests", "selftest", "assert", "accept", "acceptance", "grade", "integration"}
_CARGO: Keys = [("test",), ("dev-dependencies",), ("profile", "test"), ("package", "autotests")]
_CARGO += [("lib", "test"), ("lib", "doctest"), ("lib", "harness"), ("workspace", "default-members")]


def joiner(path: str, reach: Reach, *texts: str | None) -> Joiner | None:
    """What gives one version of this file with another's test side, if it can have one."""
    name = basename(path)
    if path in reach.goals:
        return _make
    if name.startswith("vite.config."):
        return _vite
    if name.endswith((".rs", ".py")):
        marks = ("#[", "```") if name.endswith(".rs") else EXAMPLE_MARKS[:1]
        return _inline if any(mark in text for text in texts if text for mark in marks) else None
    return {"package.json": _package, "pyproject.toml": _toml, "Cargo.toml": _toml, "setup.cfg": _ini}.get(
        name
    )


def _inline(path: str, code: str, tests: str, _reach: Reach) -> str:
    source = parse(path, code)
    joined = source.with_tests_of(parse(path, tests)) if source else code
    return code if source and joined == source.text else joined


def _take(into: MutableMapping[str, Any], other: Any, keys: Keys) -> bool:
    """Make these entries as `other` has them, and say whether any differed."""

    def at(table: Any, key: tuple[str, ...]) -> Any:
        for step in key:
            table = table.get(step) if isinstance(table, MutableMapping) else None
        return table

    differing = [key for key in keys if at(into, key) != at(other, key)]
    for key in differing:
        table = into
        for step in key[:-1]:
            table.setdefault(step, {})
            table = table[step]
        if (wanted := at(other, key)) is None:
            del table[key[-1]]
        else:
            table[key[-1]] = wanted
    return bool(differing)


def _package(path: str, code: str, tests: str, reach: Reach) -> str:
    keys: Keys = [("scripts", name) for name in sorted(reach.scripts) if not name.endswith("build")]
    keys += [(name,) for name in ("jest", "mocha", "ava", "c8", "nyc", "eslintConfig")]
    try:
        mine = data.load_json(code, path)
        changed = _take(mine, data.load_json(tests or "{}", path), keys)
    except (ValueError, AttributeError, TypeError, OverLimit):
        return code
    return json.dumps(mine, indent=2) if changed else code


def _toml(path: str, code: str, tests: str, reach: Reach) -> str:
    tools = ["pytest", "tox", "coverage", *sorted(reach.tools & {*LINTERS, "poe", "hatch"})]
    keys: Keys = _CARGO if basename(path) == "Cargo.toml" else [("tool", name) for name in tools]
    try:
        mine = data.load_toml(code, path)
        if not _take(mine, data.load_toml(tests, path), keys):
            return code
    except (ValueError, AttributeError, TypeError, OverLimit):
        return code
    import tomlkit

    return tomlkit.dumps(mine)


def _ini(_path: str, code: str, tests: str, reach: Reach) -> str:
    mine, theirs, output = RawConfigParser(strict=False), RawConfigParser(strict=False), StringIO()
    try:
        mine.read_string(code)
        theirs.read_string(tests)
    except IniError:
        return code
    starts = ("tool:pytest", "tox:", "testenv", "coverage:", *(reach.tools & LINTERS))
    old, new = ({name: dict(each[name]) for name in each.sections()} for each in (mine, theirs))
    if not _take(old, new, [(name,) for name in {*old, *new} if name.startswith(starts)]):
        return code
    mine.clear()
    mine.read_dict(old)
    mine.write(output)
    return output.getvalue()


def _vite(path: str, code: str, tests: str, _reach: Reach) -> str:
    mine, theirs = parse(path, code), parse(path, tests)
    if mine is None or theirs is None:
        return code
    own, wanted = (
        next(
            (pair for pair in each.find(["pair"]) if nodes.text_of(pair, "key").strip("'\"") == "test"), None
        )
        for each in (mine, theirs)
    )
    if own:
        return nodes.edited(mine.text, [(nodes.span(own), wanted.text() if wanted else "test: {}")])
    outermost = mine.root.find(kind="object")
    if wanted and outermost:
        start = nodes.span(outermost)[0] + 1
        return nodes.edited(mine.text, [((start, start), f"{wanted.text()},")])
    return code


def _make(path: str, code: str, tests: str, reach: Reach) -> str:
    """The goals, the checking rules that they need, and the settings that those use, are the test side."""
    mine, theirs = makefiles.blocks(code), makefiles.blocks(tests)
    goals = reach.goals[path]
    phony = {name for each in reach.make_parts if each.targets == (".PHONY",) for name in each.needs}
    rules = [
        rule
        for rule in makefiles.reached(reach.make_parts, goals)
        if CHECK_WORDS & set(words_of(" ".join(rule.targets)))
        or (goals & set(rule.targets) and not _only_builds(rule))
        or _compares(rule, is_phony=bool(phony & set(rule.targets)))
    ]
    recipes = "\n".join(rule.recipe for rule in rules)
    for each in reversed(reach.make_parts):  # a setting may use earlier ones
        recipes += each.text * any(spelling in recipes for spelling in makefiles.spellings(each.variable))
    keys = {rule.key for rule in rules} | {(".IGNORE",), (".ONESHELL",)}
    for each in [*mine, *theirs]:
        steers = each.variable in ("SHELL", ".SHELLFLAGS", "MAKEFLAGS") or each.text.startswith("export ")
        is_used = any(spelling in recipes for spelling in makefiles.spellings(each.variable))
        lists_sources = {"src", "srcs", "sources", "objs", "objects"} & set(words_of(each.variable))
        keys |= {each.key} if steers or (is_used and not lists_sources) else set()
    wanted = [each for each in theirs if each.key in keys]
    if [each for each in mine if each.key in keys] == wanted:
        return code
    joined = []
    for each in mine:
        joined += [each] if each.key not in keys else [other for other in wanted if other.key == each.key]
        wanted = [other for other in wanted if other.key != each.key]
    return "".join(f"{each.text}\n" for each in [*joined, *wanted])


def _only_builds(rule: makefiles.Block) -> bool:
    checks = {*CHECK_WORDS, "pytest", "unittest"} & set(words_of(rule.recipe))
    return bool({"build", "all", "dist", "docs"} & set(rule.targets)) and not checks


def _compares(rule: makefiles.Block, is_phony: bool) -> bool:
    """A step of the check, whatever its name: it holds output against what is expected."""
    words = set(words_of(rule.recipe))
    return bool(
        words & {"diff", "cmp"} or (is_phony and words & {*CHECK_WORDS, "grep", "pytest", "unittest"})
    )
