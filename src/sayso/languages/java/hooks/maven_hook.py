"""Maven stops at the first module whose tests fail. This has it go on, and still fail in the end."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence

from sayso_hooks import program, report

_FAILURE = re.compile(
    rb"There (?:are test failures|was a timeout)|error in the forked process|forked VM terminated"
)


def main(argv: Sequence[str]) -> int | None:
    publishes = "install" in argv or "deploy" in argv
    manifest = program.source("pom.xml")
    has_own_rule = "testFailureIgnore" in manifest or any("test.failure.ignore" in word for word in argv)
    if publishes or has_own_rule or "<modules>" not in manifest:
        return None
    report.hide_hooks()
    failed = False
    with subprocess.Popen([*argv, "-Dmaven.test.failure.ignore=true"], stdout=subprocess.PIPE) as maven:
        for line in program.lines(maven.stdout):
            program.show(line)
            failed |= bool(_FAILURE.search(line))
    return maven.returncode or int(failed)
