"""The lint, format and type checks that a Python project is set up for."""

import re
from collections.abc import Callable, Iterator, Mapping

_SHARED_FILES = ("pyproject.toml", "setup.cfg", "tox.ini")


def commands(
    read: Callable[[str], str | None], mentioned: str, own_files: Mapping[str, tuple[str, ...]]
) -> Iterator[str]:
    shared = "\n".join(read(name) or "" for name in _SHARED_FILES)

    def settings(tool: str) -> str | None:
        """The text that configures it."""
        texts = [
            text for name in own_files[tool] if name not in _SHARED_FILES and (text := read(name)) is not None
        ]
        texts += re.findall(rf"(?m)^\[+(?:tool[.:])?{tool}\b.*(?:\n(?!\[).*)*", shared)
        return "\n".join(texts) if texts else None

    if (ruff := settings("ruff")) is not None:
        yield "ruff check ."
        recipes = f"{mentioned} {shared} {read('Makefile')}"
        if "format]" in ruff or re.search("ruff[ -]format", recipes):
            yield "ruff format --check ."
    if (mypy := settings("mypy")) is not None:
        yield "mypy" if re.search(r"(?m)^(?:files|packages|modules)\s*=", mypy) else "mypy ."
    for command in ("black --check .", "isort --check .", "flake8", "pylint --recursive=y .", "pyright"):
        if settings(command.split()[0]) is not None:
            yield command
