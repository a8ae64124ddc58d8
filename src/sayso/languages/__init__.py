"""All that sayso knows of programming languages. Nothing outside this package names one.

A language is a folder here and a line in `_FOLDERS`. Start at `language.Language`, which is the guide.
"""

from __future__ import annotations

from functools import cache, lru_cache
from importlib import import_module
from posixpath import splitext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sayso.languages.language import Language, Runner
    from sayso.languages.syntax.source import Source

# Where a folder has no manifest, the first of these that finds a test command there is taken.
_FOLDERS = (
    "rust",
    "go",
    "java",
    "cpp",
    "php",
    "ruby",
    "python",
    "make",
    "javascript",
    "shell",
    "other",
)
_LARGEST = 4 << 20  # characters; what is longer is data, whatever its name


@cache
def every() -> tuple[Language, ...]:
    return tuple(import_module(f"{__name__}.{folder}").LANGUAGE for folder in _FOLDERS)


@cache
def gathered(field: str) -> tuple[str, ...]:
    """One field of `Language` that lists texts, over all languages."""
    texts: list[str] = []
    for language in every():
        texts += getattr(language, field)
    return tuple(dict.fromkeys(texts))


@cache
def _by_extension() -> dict[str, Language]:
    return {extension: language for language in every() for extension in language.extensions}


def of(path: str) -> Language | None:
    """The language that a file is written in, by its name."""
    return _by_extension().get(splitext(path)[1])


@cache
def runners() -> dict[str, Runner]:
    return {runner.name: runner for language in every() for runner in language.runners}


def of_runner(name: str) -> Language | None:
    return next((language for language in every() if runners().get(name) in language.runners), None)


def has_inline_tests(path: str) -> bool:
    language = of(path)
    return language is not None and language.has_inline_tests


def shares_its_folder(path: str) -> bool:
    """Whether the other files of its folder see its names with no import."""
    language = of(path)
    return language is not None and language.tests_share_a_folder


def is_source(path: str) -> bool:
    """Whether sayso can read the file's syntax."""
    language = of(path)
    return language is not None and splitext(path)[1] in language.grammars


@lru_cache(maxsize=1024)
def parse(path: str, text: str | None) -> Source | None:
    """None for a file that is absent, or whose syntax sayso does not read."""
    language = of(path)
    if text is None or language is None or not is_source(path) or len(text) > _LARGEST:
        return None
    return language.read(path, text)
