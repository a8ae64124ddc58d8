"""Lending ignored files to another tree without a mount, so that its writes and its imports stay its own."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from sayso.checks import pythons

_COPY_BUDGET = 256 << 20  # past it, files are linked
_SCRIPT_SIZE = 1 << 16
CACHES = re.compile(
    r"__pycache__|\.(?:pytest|mypy|ruff|import_linter)_cache|\.hypothesis|\.turbo|\.vite.*|.*\.(?:pyc|tsbuildinfo)"
)


class Mirror:
    """Paths that lead into `source` are made to lead into `target`."""

    def __init__(self, source: Path, target: Path) -> None:
        self._source, self._target = source, target
        self._budget = _COPY_BUDGET

    def lend(self, path: str, *, aged: bool = False) -> None:
        """`aged` dates the copies long ago, so that a build tool takes none of them for current."""
        origin, copy = self._source / path, self._target / path
        with suppress(FileNotFoundError, PermissionError):  # the agent may be at work in the source
            copy.parent.mkdir(parents=True, exist_ok=True)
            if origin.is_symlink():
                self._link_again(origin, copy)
            elif origin.is_file():
                self._file(origin, copy, aged)
            elif origin.name == "node_modules":
                self._packages(origin, copy)
            elif (origin / pythons.VENV_MARK).exists():
                self._venv(origin, copy)
            elif origin.is_dir():
                copy.mkdir(exist_ok=True)
                for name in os.listdir(origin):
                    if not CACHES.fullmatch(name):
                        self.lend(f"{path}/{name}", aged=aged)

    def _file(self, origin: Path, copy: Path, aged: bool) -> None:
        size = origin.stat().st_size
        if size > self._budget:
            return copy.symlink_to(origin)
        self._budget -= size
        shutil.copy2(origin, copy)
        return os.utime(copy, (1, 1)) if aged else None

    def _link_again(self, origin: Path, copy: Path) -> None:
        text = os.readlink(origin)
        aim = Path(os.path.normpath(origin.parent / text))
        if not aim.is_relative_to(self._source):
            copy.symlink_to(aim)
        else:
            copy.symlink_to(os.path.relpath(self._target / aim.relative_to(self._source), copy.parent))

    def _rewritten(self, origin: Path, copy: Path) -> None:
        inside = re.compile(re.escape(os.fsencode(self._source)) + rb"(?![\w.-])")
        copy.write_bytes(inside.sub(lambda _: os.fsencode(self._target), origin.read_bytes()))
        shutil.copymode(origin, copy)

    def _packages(self, origin: Path, copy: Path) -> None:
        """Each package is a link to the user's, apart from the workspace's own."""
        copy.mkdir()
        for entry in origin.iterdir():
            if entry.is_symlink():
                self._link_again(entry, copy / entry.name)
            elif entry.is_file():
                self._rewritten(entry, copy / entry.name)
            elif entry.name == ".bin" or entry.name.startswith("@"):
                self._packages(entry, copy / entry.name)
            elif entry.name != ".cache" and not CACHES.fullmatch(entry.name):
                (copy / entry.name).symlink_to(entry)

    def _venv(self, origin: Path, copy: Path) -> None:
        """Its scripts and editable pointers are rewritten, and each package is a link."""
        copy.mkdir()
        for entry in origin.iterdir():
            twin = copy / entry.name
            leads_to_packages = origin.name == "lib" or entry.name in ("bin", "lib", "site-packages")
            is_script = origin.name == "bin" or entry.name == pythons.VENV_MARK or pythons.is_pointer(entry)
            if entry.is_symlink():
                self._link_again(entry, twin)
            elif entry.is_dir() and leads_to_packages and origin.name != "site-packages":
                self._venv(entry, twin)
            elif entry.is_file() and is_script and entry.stat().st_size < _SCRIPT_SIZE:
                self._rewritten(entry, twin)
            elif entry.name != "__pycache__":
                twin.symlink_to(entry)
