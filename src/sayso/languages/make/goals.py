"""What a call of make runs, and which parts of a make file are therefore test side."""

from collections.abc import Sequence
from itertools import pairwise
from posixpath import join, normpath

from sayso import languages
from sayso.languages.make import makefiles
from sayso.languages.make.makefiles import Block
from sayso.languages.reach import Follower, Place, Reach
from sayso.languages.sections import CHECK_WORDS
from sayso.parsing.words import words_of

_STEERING = ("SHELL", ".SHELLFLAGS", "MAKEFLAGS")
_SOURCE_LISTS = {"src", "srcs", "sources", "objs", "objects"}


def follow(arguments: Sequence[str], names: Sequence[str], place: Place, follower: Follower) -> None:
    options, found = dict(pairwise(arguments)), follower.found
    folder = normpath(join(place.folder, options.get("-C", ".")))
    goals = set(filter(_is_a_goal, arguments)) - {options.get("-C"), options.get("-f")}
    paths = [normpath(join(folder, name)) for name in ([options["-f"]] if "-f" in options else names)]
    path = next((each for each in paths if follower.text(each) is not None), paths[-1])
    included = makefiles.included(makefiles.blocks(follower.text(path) or ""))
    read = [path, *(normpath(join(folder, name)) for name in included)]
    texts = [follower.text(each) or "" for each in read]
    parts = _blocks(texts)
    rules = makefiles.reached(parts, goals)
    found.recipes += texts
    for each in read:
        found.goals.setdefault(each, set()).update(goals or (rules[0].targets if rules else ()))
    found.asked[f"make {folder} {sorted(goals)}"] = bool(rules)
    found.runs_code = True
    for rule in rules:
        follower.shell(makefiles.expanded(rule.recipe, parts), folder, folder, place.depth + 1)


def _is_a_goal(argument: str) -> bool:
    return not (argument.startswith("-") or "=" in argument or argument.isdigit())


def _blocks(texts: Sequence[str]) -> list[Block]:
    return [block for text in texts for block in makefiles.blocks(text)]


def with_checks_of(path: str, code: str, tests: str, reach: Reach) -> str:
    """The goals, the checking rules that they need, and the settings that those use, are the test side."""
    mine, theirs = makefiles.blocks(code), makefiles.blocks(tests)
    keys = _test_side(_blocks(reach.recipes), reach.goals[path], [*mine, *theirs])
    wanted = [block for block in theirs if block.key in keys]
    if [block for block in mine if block.key in keys] == wanted:
        return code
    joined = []
    for block in mine:
        if block.key not in keys:
            joined.append(block)
            continue
        joined += [other for other in wanted if other.key == block.key]
        wanted = [other for other in wanted if other.key != block.key]
    return "".join(f"{block.text}\n" for block in [*joined, *wanted])


def _test_side(parts: list[Block], goals: set[str], versions: list[Block]) -> set[tuple[str, ...]]:
    phony = {name for block in parts if block.targets == (".PHONY",) for name in block.needs}
    rules = [rule for rule in makefiles.reached(parts, goals) if _is_a_check(rule, goals, phony)]
    used = "\n".join(rule.recipe for rule in rules)
    for block in reversed(parts):  # a setting may use earlier ones
        if _is_used(block, used):
            used += block.text
    keys = {(".IGNORE",), (".ONESHELL",), *(rule.key for rule in rules)}
    for block in versions:
        steers = block.variable in _STEERING or block.text.startswith("export ")
        if steers or (_is_used(block, used) and _SOURCE_LISTS.isdisjoint(words_of(block.variable))):
            keys.add(block.key)
    return keys


def _is_used(setting: Block, recipes: str) -> bool:
    return any(spelling in recipes for spelling in makefiles.spellings(setting.variable))


def _is_a_check(rule: Block, goals: set[str], phony: set[str]) -> bool:
    targets, words = set(rule.targets), set(words_of(rule.recipe))
    if CHECK_WORDS.intersection(words_of(" ".join(rule.targets))) or words & {"diff", "cmp"}:
        return True
    checks = bool(words & CHECK_WORDS) or any("test" in name for name in words & languages.runners().keys())
    if targets & goals and (checks or targets.isdisjoint({"build", "all", "dist", "docs"})):
        return True
    return bool(targets & phony) and (checks or "grep" in words)
