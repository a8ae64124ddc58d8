"""Under a time limit, a suite runs only the test files near the change."""

from posixpath import basename, dirname, splitext

from sayso.change.diff import Diff
from sayso.change.roles import is_test_path
from sayso.languages import is_source
from sayso.model.checks import TestResult

_MOST_SEARCHES = 20


def nearby_tests(diff: Diff) -> tuple[TestResult, ...] | None:
    """The test files that changed, or that name or stand beside changed code. None is all of them."""
    code = [path for path in diff.paths if is_source(path) and not is_test_path(path)]
    if len(code) > _MOST_SEARCHES or any(map(_can_reach_any_test, diff.paths)):
        return None
    candidates = set(diff.paths)
    for path in code:
        candidates.update(_users(diff, path))
    chosen = []
    for path in sorted(candidates):
        if is_source(path) and is_test_path(path):
            chosen.append(TestResult(id=path, runner="", path=path, name="", outcome="pass"))
    return tuple(chosen) or None


def _can_reach_any_test(path: str) -> bool:
    return path.endswith((".rs", "conftest.py")) or (is_test_path(path) and not is_source(path))


def _users(diff: Diff, path: str) -> list[str]:
    if path.endswith(".go"):
        return [each for each in diff.new.grep("func Test") if dirname(each) == dirname(path)]
    name = splitext(basename(path))[0]
    if name in ("__init__", "index"):
        name = basename(dirname(path)) or name
    return diff.new.grep(name)
