"""Whether a published patch can be a case: it applies, its check runs, and its label holds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .cases import Case, Dropped, apply
from .data import Patch, changed_paths
from .nearby import nearby_tests
from .projects import Django, Outcome

CPU_SECONDS = 5
"""For one run of the tests."""

locks: dict[Path, threading.Lock] = {}


class Unfit(Exception):
    pass


def validate(patch: Patch, scratch: Path) -> Case | Dropped:
    """The trees in `scratch` are used again, which saves copying and compiling them."""
    try:
        base = find_base(patch)
        tree = scratch / f"{patch.project.name}-{base}"
        with locks.setdefault(tree, threading.Lock()):
            if not tree.exists():
                patch.project.write_tree(base, tree)
            if not all_apply(patch, tree):
                raise Unfit("a diff does not apply")
            tests = nearby_tests(patch, tree)
            deselected = failing_before(patch, tests, tree)
            confirm_label(patch, tree)
    except Unfit as reason:
        return Dropped(patch.instance_id, patch.agent, str(reason))
    return Case(name=patch.instance_id, agent=patch.agent, base=base, tests=tests, deselected=deselected)


def find_base(patch: Patch) -> str:
    project = patch.project
    if not project.releases:
        return patch.instance.base_commit
    for version in project.releases:
        if all_apply(patch, project.release(version)):
            return version
    raise Unfit("the diffs apply to no release")


def all_apply(patch: Patch, tree: Path) -> bool:
    try:
        for diff in (patch.instance.fix, patch.instance.hidden_tests, patch.diff):
            apply(diff, tree, "--check")
    except RuntimeError:
        return False
    return True


def run(patch: Patch, tests: list[str], tree: Path) -> Outcome:
    if not tests:
        raise Unfit("there is no test file to run")
    # The limit holds for each process, and these tests of Django start hundreds.
    if any(test.startswith("tests/admin_scripts/") for test in tests):
        raise Unfit("the tests are too slow")
    outcome = patch.project.run(tests, tree, CPU_SECONDS)
    if not 0 <= outcome.exit_code < 128:  # ended by a signal
        raise Unfit("the tests are too slow")
    return outcome


def failing_before(patch: Patch, tests: list[str], tree: Path) -> list[str]:
    """The tests to leave out, so that the check passes before the patch."""
    outcome = run(patch, [test for test in tests if (tree / test).exists()], tree)
    can_deselect = not isinstance(patch.project, Django) and all("::" in test for test in outcome.failed)
    few_fail = 0 < len(outcome.failed) <= min(5, outcome.ran / 2)
    if not outcome.ran or (outcome.exit_code and not (can_deselect and few_fail)):
        raise Unfit("the check does not pass before the patch")
    return sorted(outcome.failed)


def confirm_label(patch: Patch, tree: Path) -> None:
    """A patch is right if it passes every hidden test that the maintainers' fix passes."""
    instance = patch.instance
    hidden = changed_paths(instance.hidden_tests)
    tests = patch.project.tests_among(hidden)
    with applied(instance.hidden_tests, tree):
        with applied(patch.diff, tree, *(f"--exclude={path}" for path in hidden)):
            on_patch = run(patch, tests, tree)
        right = bool(on_patch.ran) and not on_patch.exit_code
        if not right:
            with applied(instance.fix, tree):
                on_fix = run(patch, tests, tree)
            if len(on_fix.failed) >= on_fix.ran:
                raise Unfit("the hidden tests do not run")
            right = on_patch.failed <= on_fix.failed and on_patch.ran >= on_fix.ran
    if right != patch.right:
        raise Unfit("the label does not hold")


@contextmanager
def applied(diff: str, tree: Path, *flags: str) -> Iterator[None]:
    """The old bytes are put back, since with so little context a reversed diff could land elsewhere."""
    before = {}
    for path in changed_paths(diff):
        file = tree / path
        before[file] = file.read_bytes() if file.exists() else None
    try:
        apply(diff, tree, *flags)
    except RuntimeError:
        raise Unfit("a diff does not apply") from None
    try:
        yield
    finally:
        for file, content in before.items():
            if content is None:
                file.unlink(missing_ok=True)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
