"""Keeping the hooks in place when a check sets PYTHONPATH or NODE_OPTIONS itself."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_RECIPES = ("Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "package.json")
_SCRIPT_LIMIT = 1 << 18
_MOST_SCRIPTS = 50
_PYTHON_STARTERS = (
    "python",
    "python3",
    "pytest",
    "coverage",
    "uv",
    "poetry",
    "pdm",
    "pipenv",
    "hatch",
    "tox",
)
_ASSIGNMENT = re.compile(r"""\bPYTHONPATH *[:?]?= *((?:\$\([^)\n]{0,80}\)|[^\s;&|])+)""")
_LEADING_VARIABLE = re.compile(r"^(?:\$\([^)]*\)|\$+\{\w+\}|\$+\w+|`pwd`)/?")


def scripts_of(command: str, root: Path) -> str:
    """The command's text, with that of the recipes and scripts that it may lead to."""
    texts, seen = [command], set[str]()
    names = [*_RECIPES, *re.findall(r"[\w./-]+", command)]
    for name in names:
        if name in seen or name.startswith("/") or len(texts) > _MOST_SCRIPTS:
            continue
        seen.add(name)
        with suppress(OSError):
            if (root / name).is_file() and (root / name).stat().st_size < _SCRIPT_LIMIT:
                texts.append((root / name).read_text(errors="replace"))
                names += [
                    word for word in re.findall(r"[\w./-]+", texts[-1]) if word.endswith((".sh", ".mk"))
                ]
    return "\n".join(texts)


def programs_to_mend(scripts: str, root: Path) -> list[str]:
    """Programs to put a shim in front of, which adds the hooks to whatever the check has set."""
    programs = ["node"] if "NODE_OPTIONS" in scripts or (root / "package.json").is_file() else []
    if "PYTHONPATH" in scripts:
        programs += [*_PYTHON_STARTERS, *re.findall(r"\bpython3\.\d+\b", scripts)]
    return programs


def _import_folders(scripts: str, root: Path) -> Iterator[Path]:
    """A folder of the tree from each value: one that exists, or else one that can safely be made."""
    root, elsewhere = root.resolve(), _ASSIGNMENT.sub("", scripts)
    for value in _ASSIGNMENT.findall(scripts):
        entries = [] if "PYTHONPATH" in value else re.sub(r"""["'\\]""", "", value).split(":")
        paths = (Path(os.path.realpath(root / _LEADING_VARIABLE.sub("", entry))) for entry in entries)
        folders = [path for path in paths if path.is_relative_to(root)]
        # A folder that the scripts name again may be one that they build, and make would find it done.
        unused = [path for path in folders if path.parent == root and path.name not in elsewhere]
        yield from [*filter(os.path.isdir, folders), *unused][:1]


@contextmanager
def linked_into_import_path(scripts: str, root: Path, hook: Path) -> Iterator[None]:
    """No shim stands before an interpreter that is named by its path, so the hook goes where it will look.

    It is a link to a folder, which linters and coverage tools do not follow.
    """
    by_path = re.search(r"^(?!#!).*(/bin\b|\bbin/)", scripts, re.MULTILINE)
    with ExitStack() as undo:
        for folder in _import_folders(scripts, root) if by_path else ():
            with suppress(OSError):
                if not folder.exists():
                    folder.mkdir()
                    undo.callback(_remove, folder.rmdir)
                if not (folder / "sitecustomize.py").exists():
                    (folder / hook.name).symlink_to(hook)
                    undo.callback(_remove, (folder / hook.name).unlink)
        yield


def _remove(removal: Callable[[], None]) -> None:
    with suppress(OSError):  # the check may have removed it, or written into it
        removal()
