"""The runners that report their tests, and how each one's hook gets into it."""

from typing import Literal, NamedTuple


class Runner(NamedTuple):
    name: str
    # import: Python calls `attach(module)` of hooks/python/sayso_hooks/HOOK.py once `trigger` is imported.
    # preload: every Node process calls `attach()` of hooks/node/HOOK.cjs.
    # program: `main(argv)` of hooks/python/sayso_hooks/HOOK.py stands in for `trigger test`.
    way: Literal["import", "preload", "program"]
    trigger: str
    hook: str
    test_files: str  # a pattern for paths, to tell whether a command ran the whole suite


_SCRIPTS = r"([.\-_](test|spec)|/test-[^/]*|/(__tests__|test)/[^/]*)\.[cm]?[jt]sx?$"

RUNNERS = {
    runner.name: runner
    for runner in (
        Runner("pytest", "import", "_pytest.config", "pytest_hook", r"(/test_[^/]*|_test)\.py$"),
        Runner("unittest", "import", "unittest", "unittest_hook", r"/(test_[^/]*|tests)\.py$"),
        Runner("node", "preload", "", "node", _SCRIPTS),
        Runner("jest", "preload", "", "jest", _SCRIPTS),
        Runner("vitest", "preload", "", "vitest", _SCRIPTS),
        Runner("mocha", "preload", "", "mocha", _SCRIPTS),
        Runner("go", "program", "go", "go_hook", r"_test\.go$"),
        Runner("cargo", "program", "cargo", "cargo_hook", r"/tests/[^/]*\.rs$"),
    )
}
