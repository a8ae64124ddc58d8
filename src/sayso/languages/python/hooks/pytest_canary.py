"""A failing test, put through pytest's hooks that call and report. No fixture runs, and nobody is told."""

from __future__ import annotations

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from sayso_hooks.report import Report

from .canary import planted_test
from .imports import is_installed

_MOST_FOLDERS = 20


def _own_reporting(item: Any) -> Any:
    """pytest's hooks and the project's. An installed plugin might retry the canary, or publish it."""
    manager = item.config.pluginmanager
    kept = {
        id(each.plugin)
        for each in item.ihook.pytest_runtest_makereport.get_hookimpls()
        if each.function.__module__.startswith("_pytest.")
        or not is_installed(each.function.__code__.co_filename)
    }
    others = [plugin for plugin in manager.get_plugins() if id(plugin) not in kept]
    return manager.subset_hook_caller("pytest_runtest_makereport", others)


def _outcome(beside: Any) -> str | None:
    if sys.flags.optimize and beside.config.getoption("assertmode") == "plain":
        return "passed"  # every `assert` has been compiled away
    nodes = sys.modules["_pytest.python"]
    item = nodes.Function.from_parent(beside.getparent(nodes.Module), name="test_sayso", callobj=planted_test)
    call = sys.modules["_pytest.runner"].CallInfo.from_call(item.runtest, when="call")
    if call.excinfo is None:
        return "passed"
    if call.excinfo.type is not AssertionError:  # it never ran
        return None
    with suppress(Exception):  # a project's hook may count on fixtures
        return "passed" if _own_reporting(item)(item=item, call=call).passed else "failed"
    return "failed"


def plant(items: list[Any], report: Report) -> None:
    """Once a folder, because each may have a conftest.py of its own."""
    functions = (item for item in items if hasattr(item, "originalname"))
    folders = {os.path.dirname(item.nodeid.partition("::")[0]): item for item in functions}
    for item in list(folders.values())[:_MOST_FOLDERS]:
        with suppress(Exception), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            outcome = _outcome(item)
            if outcome:
                report.write("canary", outcome=outcome)
