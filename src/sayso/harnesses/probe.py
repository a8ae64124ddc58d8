"""Short questions to an installed program, which cost no tokens."""

import re
from collections.abc import Sequence
from pathlib import Path
from subprocess import CompletedProcess

from sayso import process
from sayso.harnesses.environment import agent_environment
from sayso.harnesses.transcript import LINE
from sayso.model.diagnosis import Diagnosis
from sayso.views.text import one_line

NAMESPACES = "Install bubblewrap and allow unprivileged user namespaces (a container must permit them too)"


def ask(*argv: str, cwd: Path | None = None) -> CompletedProcess[bytes]:
    return process.capture(argv, cwd=cwd, env=agent_environment(), timeout=60)


def complaint(result: CompletedProcess[bytes]) -> str | None:
    """The last words of a program that failed."""
    if not result.returncode:
        return None
    lines = (result.stderr or result.stdout).decode(errors="replace").strip().splitlines()
    return one_line(" ".join(lines[-2:]), LINE) or f"exit code {result.returncode}"


def version(program: str, tried: Sequence[str]) -> Diagnosis:
    result = ask(program, "--version")
    found = re.search(r"\d+(?:\.\d+)+", result.stdout.decode(errors="replace"))
    if result.returncode or not found:
        return Diagnosis(program, False, complaint(result) or "it names no version", f"Reinstall {program}")
    return Diagnosis(program, True, f"{found[0]} (sayso was tried with {' and '.join(tried)})")
