"""Files that did not compile, under a runner that then writes no report."""

import re

from sayso.checks.runners import events
from sayso.languages.language import Runner


def find(runner: Runner, output: str) -> list[events.Test]:
    messages: dict[str, list[str]] = {}
    for pattern in runner.load_errors:
        for error in re.finditer(pattern, events.without_colours(output), re.MULTILINE):
            messages.setdefault(error["path"], []).append(error["message"])
    found = []
    for path, said in messages.items():
        message = "\n".join(dict.fromkeys(said))[: events.MESSAGE_LIMIT]
        found.append(events.Test(path=path, outcome="unloaded", message=message))
    return found
