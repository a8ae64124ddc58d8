"""Keeping the hooks in place when a check sets PYTHONPATH itself."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_STARTERS = ("python", "python3", "pytest", "coverage", "uv", "poetry", "pdm", "pipenv", "hatch", "tox")
_ASSIGNMENT = re.compile(r"""\bPYTHONPATH *[:?]?= *((?:\$\([^)\n]{0,80}\)|[^\s;&|])+)""")
_LEADING_VARIABLE = re.compile(r"^(?:\$\([^)]*\)|\$+\{\w+\}|\$+\w+|`pwd`)/?")


def starters(scripts: str) -> list[str]:
    if "PYTHONPATH" not in scripts:
        return []
    return [*_STARTERS, *re.findall(r"\bpython3\.\d+\b", scripts)]


def _import_folders(scripts: str, root: Path) -> Iterator[Path]:
    """A folder of the tree from each value: one that exists, or else one that can safely be made."""
    root, elsewhere = root.resolve(), _ASSIGNMENT.sub("", scripts)
    for value in _ASSIGNMENT.findall(scripts):
        if "PYTHONPATH" in value:  # it keeps what was there
            continue
        entries = re.sub(r"""["'\\]""", "", value).split(":")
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
