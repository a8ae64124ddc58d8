"""Tests that a failed build kept from running, under a runner that then writes no report."""

import re
from pathlib import Path

from sayso.checks.runners import events
from sayso.languages import locating
from sayso.languages.language import Runner


def find(runner: Runner, output: str, root: Path) -> list[events.Test]:
    """One for each file of the runner's tests, if the output holds a compiler's error."""
    errors: list[str] = []
    for pattern in runner.load_errors:
        errors += re.findall(pattern, events.without_colours(output), re.MULTILINE)
    if not errors:
        return []
    message = "\n".join(dict.fromkeys(errors))[: events.MESSAGE_LIMIT]
    sources = locating.files_of_tests(root, runner.test_files)
    return [events.Test(path=source.path, outcome="unloaded", message=message) for source in sources]
