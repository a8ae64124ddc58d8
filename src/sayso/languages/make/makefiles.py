"""A make file, as a list of rules and settings."""

from collections.abc import Collection
from typing import NamedTuple


class Block(NamedTuple):
    text: str
    targets: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    recipe: str = ""
    variable: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        return self.targets or ("=", self.variable)


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    for line in text.replace("\\\n", " ").splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        head, colon, rest = line.partition(":")
        if line.startswith("\t") and found:
            last = found.pop()
            found.append(
                last._replace(text=f"{last.text}\n{line}", recipe=f"{last.recipe}\n{line.lstrip(_QUIET)}")
            )
        elif "=" in head or rest.startswith(("=", ":=")):
            found.append(Block(line, variable=["", *head.partition("=")[0].rstrip("+?! ").split()][-1]))
        elif colon:
            needs, _, recipe = rest.partition(";")
            found.append(Block(line, tuple(head.split()), tuple(needs.split()), recipe.lstrip(_QUIET)))
        else:
            found.append(Block(line))
    return found


_QUIET = "\t @-+"


def included(parts: list[Block]) -> list[str]:
    lines = (each.text.split() for each in parts)
    return [name for words in lines if words[0] in ("include", "-include", "sinclude") for name in words[1:]]


def reached(parts: list[Block], goals: Collection[str]) -> list[Block]:
    """The rules that make runs for these goals; with none, for the first rule."""
    rules = [each for each in parts if each.targets and not each.targets[0].startswith(".")]
    wanted = set(goals or (rules[0].targets if rules else ()))
    while more := {need for rule in rules if wanted & set(rule.targets) for need in rule.needs} - wanted:
        wanted |= more
    return [rule for rule in rules if wanted & set(rule.targets)]


def expanded(recipe: str, parts: list[Block]) -> str:
    for each in reversed(parts):
        for spelling in spellings(each.variable):
            recipe = recipe.replace(spelling, each.text.partition("=")[2].strip())
    return recipe.replace("$(MAKE)", "make").replace("$$", "$")


def spellings(variable: str) -> tuple[str, ...]:
    return (f"$({variable})", f"${{{variable}}}") if variable else ()
