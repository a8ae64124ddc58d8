"""The commands that a check may lead to, as plain text."""

import re
from contextlib import suppress
from pathlib import Path

from sayso import languages
from sayso.languages.language import Runner

_SCRIPT_LIMIT = 1 << 18
_MOST_SCRIPTS = 50
_PATH = re.compile(r"[\w./-]+")


def scripts_of(command: str, root: Path) -> str:
    """The command's text, with that of the recipes and scripts that it may lead to."""
    texts, seen = [command], set[str]()
    names = [*languages.gathered("recipe_files"), *_PATH.findall(command)]
    endings = languages.gathered("script_extensions")
    for name in names:
        if name in seen or name.startswith("/") or len(texts) > _MOST_SCRIPTS:
            continue
        seen.add(name)
        with suppress(OSError):
            if (root / name).is_file() and (root / name).stat().st_size < _SCRIPT_LIMIT:
                texts.append((root / name).read_text(errors="replace"))
                names += [word for word in _PATH.findall(texts[-1]) if word.endswith(endings)]
    return "\n".join(texts)


def runners_named(scripts: str) -> list[Runner]:
    words = {word.rpartition("/")[2] for word in _PATH.findall(scripts)}
    return [runner for runner in languages.runners().values() if not words.isdisjoint(runner.commands)]
