"""Waits for a test runner to be imported. Every Python process of a check pays for this file."""

from __future__ import annotations

import os
import sys

from . import FOLDER, INSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any


def _find(name: str, path: Any, target: Any, finders: list[Any]) -> ModuleSpec | None:
    specs = (finder.find_spec(name, path, target) for finder in finders if hasattr(finder, "find_spec"))
    return next((spec for spec in specs if spec), None)


class _Loader:
    """Stands in for a module's loader until the module has run."""

    def __init__(self, loader: Any, hook: str) -> None:
        self._loader = loader
        self._hook = hook

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _attach(self._hook, module)


def _attach(hook: str, module: ModuleType) -> None:
    if os.environ.get(INSIDE) != FOLDER:
        __import__(f"{__package__}.{hook}", fromlist=["attach"]).attach(module)


class _Watcher:
    def __init__(self, hooks: dict[str, str], runners: set[str]) -> None:
        self._hooks = hooks
        self._runners = runners

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._hooks and name not in self._runners:
            return None
        finders: list[Any] = sys.meta_path
        spec = _find(name, path, target, finders[finders.index(self) + 1 :])
        if spec and spec.origin and name in self._runners:
            from .report import note_shadow

            note_shadow(spec.origin)
        if spec and name in self._hooks and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, self._hooks[name])  # type: ignore[assignment]
        return spec


def _run_displaced() -> None:
    """Run the sitecustomize that this one stands in front of."""
    ours = os.path.join(FOLDER, "python", "sitecustomize")
    links = {entry: os.path.join(entry, "sitecustomize") for entry in sys.path}
    hidden = [entry for entry, link in links.items() if os.path.islink(link) and os.readlink(link) == ours]
    path, module = sys.path[:], sys.modules.pop("sitecustomize")
    places = [(index, entry) for index, entry in enumerate(path) if entry in hidden]
    sys.path[:] = [entry for entry in path if entry not in hidden]
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", module)
        for index, entry in places:
            sys.path.insert(index, entry)


def install() -> None:
    if os.environ.get(INSIDE) != FOLDER and not any(isinstance(each, _Watcher) for each in sys.meta_path):
        with open(os.path.join(FOLDER, "imports"), "rb") as file:
            rows = [line.split() for line in file.read().decode().splitlines()]
        hooks = {"subprocess": "launchers", **{module: hook for _, module, hook in rows}}
        sys.meta_path.insert(0, _Watcher(hooks, {runner for runner, _, _ in rows}))
        for name in hooks.keys() & sys.modules.keys():
            _attach(hooks[name], sys.modules[name])
    _run_displaced()
