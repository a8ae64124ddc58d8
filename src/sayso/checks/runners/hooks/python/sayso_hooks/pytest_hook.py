"""pytest: a plugin, registered as pytest builds its configuration."""

from __future__ import annotations

import functools
import io
import os
import sys
from collections.abc import Generator
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

import pluggy

from . import FOLDER, INSIDE, report
from .canary import planted_test

hook = pluggy.HookimplMarker("pytest")
_NO_TESTS = {"--version", "-V", "--help", "-h", "--markers", "--fixtures", "--collect-only", "--co"}
_CANARY_FOLDERS = 20
_USAGE_ERROR = 4


def attach(module: Any) -> None:
    get_config = module.get_config

    @functools.wraps(get_config)
    def get_observed_config(*args: Any, **options: Any) -> Any:
        config = get_config(*args, **options)
        words = [str(word) for word in getattr(getattr(config, "invocation_params", None), "args", ())]
        if not Plugin.active and os.environ.get(INSIDE) != FOLDER and _NO_TESTS.isdisjoint(words):
            config.pluginmanager.register(Plugin(config, words), "sayso-observer")
        return config

    module.get_config = get_observed_config


@functools.lru_cache(maxsize=None)
def _real(path: str) -> str:
    return path if report.in_tree(path) else os.path.realpath(path)


def _place(item: Any) -> dict[str, Any]:
    path = _real(str(getattr(item, "path", None) or item.fspath))
    name, _, case = (item.nodeid.partition("::")[2] or item.name).partition("[")
    if not case and item.name.isidentifier():
        name = name.partition("@")[0]  # xdist appends the group
    defined_in, line = item.location[:2]
    own = isinstance(line, int) and line >= 0 and os.path.basename(defined_in) == os.path.basename(path)
    return {"path": path, "name": name, "case": case.rpartition("]")[0], "line": line + 1 if own else None}


def _message(result: Any) -> str:
    if result.passed:
        return ""
    if isinstance(result.longrepr, (tuple, list)):
        return str(result.longrepr[-1])
    crash = getattr(result.longrepr, "reprcrash", None)
    if crash:
        return (
            f"AssertionError: {crash.message}" if crash.message.startswith("assert") else str(crash.message)
        )
    text = str(result.longrepr or "")
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    return "\n".join(errors[-1:] + errors[:-1]) or text


def _outcome(result: Any) -> str:
    return "fail" if result.failed else "pass" if result.passed else "skip"


def _canary_fails(beside: Any) -> bool:
    """Put a failing test through the hooks that call and report. No fixture runs, and nobody is told."""
    runner = sys.modules["_pytest.runner"]
    if sys.flags.optimize and beside.config.getoption("assertmode") == "plain":
        return False
    module = beside.getparent(sys.modules["_pytest.python"].Module)
    item = sys.modules["_pytest.python"].Function.from_parent(module, name="test_sayso", callobj=planted_test)
    call = runner.CallInfo.from_call(item.runtest, when="call")
    if call.excinfo is None:
        return False
    with suppress(Exception):  # a project's hook may count on fixtures
        return not item.ihook.pytest_runtest_makereport(item=item, call=call).passed
    return True


class Plugin:
    active = False

    def __init__(self, config: Any, words: list[str]) -> None:
        Plugin.active = True
        self._config = config
        self._words = words
        self._report = report.Report()
        self._chosen = report.chosen("pytest")
        self._hooked = report.hide_hooks()
        self._worker = os.environ.get("SAYSO_XDIST_WORKER") == FOLDER
        self._pending: dict[str, dict[str, Any]] = {}
        self._subtests = 0
        self._cut_short = False
        self._lacks_files = False
        config.add_cleanup(self._leave)
        self._report.write("start", runner="pytest", canary=report.CANARY)
        if self._worker:  # it reports only what it collects; xdist's own process reports the rest
            self._report.write("end")

    def _leave(self) -> None:
        Plugin.active = False
        report.restore({**self._hooked, "SAYSO_XDIST_WORKER": None})

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        failure = (yield).excinfo
        if failure and type(failure[1]).__name__ == "ConftestImportFailure":
            cause = getattr(failure[1], "cause", None) or failure[1].excinfo[1]
            path = _real(str(failure[1].path))
            self._report.write("test", path=path, outcome="unloaded", message=report.describe(cause))
            self._report.write("end")

    @hook(hookwrapper=True)
    def pytest_cmdline_main(self) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo and (report.SELECTING or self._lacks_files):
            outcome.force_result(0 if report.SELECTING else _USAGE_ERROR)

    @hook(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        given = " ".join([*self._words, os.environ.get("PYTEST_ADDOPTS", "")])
        filters = ("::", "--deselect", "--lf", "--last-failed", config.option.keyword, config.option.markexpr)
        if any(each and each in given for each in filters):
            self._report.write("narrowed", by="names")
        elif config.option.file_or_dir or "--ignore" in given or os.getcwd() != report.ROOT:
            self._report.write("narrowed", by="paths")
        # One file that this tree lacks would keep all the others from running.
        present = [arg for arg in config.args if os.path.exists(str(arg).partition("::")[0])]
        if present and len(present) < len(config.args) and not config.option.pyargs:
            absent = " ".join(str(arg) for arg in config.args if arg not in present)
            print(f"ERROR: file or directory not found: {absent}", file=sys.stderr)
            config.args[:], self._lacks_files = present, True

    @hook(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        report.restore({**self._hooked, "SAYSO_XDIST_WORKER": FOLDER})

    @hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        outcome = yield
        if not outcome.excinfo and not outcome.get_result().passed:
            result = outcome.get_result()
            path = _real(str(getattr(collector, "path", None) or collector.fspath))
            state = "unloaded" if result.failed else "skip"
            self._report.write("test", path=path, outcome=state, message=_message(result))

    @hook(hookwrapper=True)
    def pytest_collect_file(self) -> Generator[None, Any, None]:
        outcome = yield
        # Files named on the command line must stay, or pytest calls them missing.
        if report.SELECTING and not outcome.excinfo:
            outcome.force_result([node for node in outcome.get_result() if self._wanted(node)])

    def _wanted(self, node: Any) -> bool:
        path = getattr(node, "path", None) or node.fspath
        if os.path.basename(path) == "__init__.py" or node.session.isinitpath(path):
            return True
        return self._whole(_real(str(path))) or _real(str(path)) in self._chosen

    def _whole(self, path: str) -> bool:
        """Whether a folder above it was chosen, itself or through its conftest.py."""
        while report.in_tree(path):
            path = os.path.dirname(path)
            if path in self._chosen or os.path.join(path, "conftest.py") in self._chosen:
                return True
        return False

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if report.SELECTING:
            items[:] = [
                item
                for item, place in ((item, _place(item)) for item in items)
                if report.is_chosen(self._chosen, place["path"], place["name"]) or self._whole(place["path"])
            ]

    @hook(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> None:
        with suppress(Exception):  # now, while no fixture has replaced parts of `os`
            item._sayso_place = _place(item)

    @hook(hookwrapper=True, trylast=True)
    def pytest_pyfunc_call(self, pyfuncitem: Any) -> Generator[None, Any, None]:
        pyfuncitem._sayso_raised = bool((yield).excinfo)

    @hook(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, None]:
        item._sayso_raised = False
        if (yield).excinfo:
            item._sayso_raised = True

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        outcome = yield
        with suppress(Exception):  # an item of a plugin's own kind may lack anything
            # A TestCase catches its own errors. The marker is that of pytest-raises.
            raised = call.excinfo if hasattr(item, "_testcase") else getattr(item, "_sayso_raised", False)
            overruled = call.when == "call" and bool(raised) and not item.get_closest_marker("raises")
            place = getattr(item, "_sayso_place", None) or _place(item)
            # xdist carries a report's attributes from the worker to the process that writes events.
            outcome.get_result().sayso = {**place, "overruled": overruled}

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> Generator[None, Any, None]:
        yield
        if not self._worker and report.outcome in ("passed", "failed", "skipped"):  # not a retry
            with suppress(Exception):
                self._record(report)

    def _record(self, result: Any) -> None:
        test = self._pending.get(result.nodeid)
        known = getattr(result, "sayso", None) or test
        if known is None:
            return
        outcome = _outcome(result)
        now = {**known, "outcome": outcome, "message": _message(result)}
        now["overruled"] = known["overruled"] and outcome == "pass"
        if type(result).__name__.lower() == "subtestreport":
            self._record_subtest(result.context, now)
        elif result.when == "setup":
            self._pending[result.nodeid], self._subtests = now, 0
            self._report.write("begin", **now)
        elif result.when == "call":
            self._pending[result.nodeid] = now
        else:  # the teardown, or a worker's crash
            self._pending.pop(result.nodeid, None)
            worse = test is None or (outcome == "fail" and test["outcome"] != "fail")
            self._report.write("test", **(now if worse or test is None else test))

    def _record_subtest(self, context: Any, test: dict[str, Any]) -> None:
        self._subtests += 1
        if test["outcome"] != "pass" or self._subtests <= report.PASSING_SUBTESTS:
            values = [f"{key}={value}" for key, value in context.kwargs.items()]
            case = " ".join(str(part) for part in (test["case"], context.msg, *values) if part)
            self._report.write("test", **{**test, "case": case or "subtest", "overruled": False})

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._cut_short = excinfo.typename != "Interrupted"  # that one is pytest's own orderly stop

    def pytest_internalerror(self) -> None:
        self._cut_short = True

    @hook(trylast=True)
    def pytest_sessionfinish(self, session: Any) -> None:
        report.note_outside(self._report)
        if report.CANARY:
            self._plant(getattr(session, "items", []))
        if not self._cut_short:
            self._report.write("end")

    def _plant(self, items: list[Any]) -> None:
        """Once a folder, because each may have a conftest.py of its own."""
        functions = (item for item in items if hasattr(item, "originalname"))
        folders = {os.path.dirname(item.nodeid.partition("::")[0]): item for item in functions}
        for item in list(folders.values())[:_CANARY_FOLDERS]:
            with suppress(Exception), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                self._report.write("canary", outcome="failed" if _canary_fails(item) else "passed")
