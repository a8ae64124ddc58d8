"""Prompts, as Markdown files with `{{name}}` slots."""

import re
from collections.abc import Mapping
from pathlib import Path

SLOT = re.compile(r"\{\{\s*([^\W\d][\w-]*)\s*\}\}")


def fill(template: str, values: Mapping[str, str]) -> str:
    """One pass, so a value that looks like a slot stays text. Slots with no value stay too."""
    return SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def render(prompt: str, /, **values: str) -> str:
    return fill((Path(__file__).parent / f"{prompt}.md").read_text(encoding="utf-8"), values)


def fenced(text: str, language: str = "") -> str:
    """A code block that `text` cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip(chr(10))}\n{fence}"
