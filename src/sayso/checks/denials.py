"""Telling a check that the sandbox stopped from one that failed, and naming the grant that it needs."""

import errno
import json
import os
import re
import shlex
import shutil
import socket
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sayso import process
from sayso.languages import errors
from sayso.model.checks import CheckRun
from sayso.model.config import Grants

_READ_ONLY = re.compile(r"read-only file system|\bEROFS\b", re.I)
_NOT_PERMITTED = re.compile(r"operation not permitted|\bEPERM\b", re.I)
# The program went on. So does xcrun, behind git and cc on macOS, though it calls its lost cache an error.
_HARMLESS = re.compile(r"warning[:\]]|xcrun_db", re.I)
_OFFLINE = re.compile(
    r"failure in name resolution|network is unreachable|\bEAI_AGAIN\b|\bENETUNREACH\b"
    r"|could(?: not|n't) resolve (?:host|proxy)|nodename nor servname|name or service not known",
    re.I,
)
_REFUSED = re.compile(
    r"connection refused|\bECONNREFUSED\b|could(?: not|n't) connect|failed to connect", re.I
)
_UNSET = re.compile(
    r"not (?:set|found|defined|present|configured)|un(?:set|defined|bound)|missing|"
    r"required|must be|\bset(?:ting)? the\b|null or",
    re.I,
)
_PATH = re.compile(r"(?<![\w.])/[^\s'\"`:,)]+")
_PORT = re.compile(r"(?:port[ =:]*|(?:localhost|127\.0\.0\.1|::1\]?)(?:['\"], |:))(\d{2,5})\b", re.I)
_MISSING = re.compile(
    r"(?m)^(?:/bin/)?(?:sh|bash|make|env)(?:: (?:line )?\d+)?: '?([\w.+-]+)'?: (?:command not|not f|No such)"
)


def _grant(cause: str, key: str, value: object) -> str:
    line = f"sandbox: {{{key}: {json.dumps(value)}}}"
    return f"{cause}. To allow it, add this to sayso.yaml and run `sayso trust`: {line}"


def evidence(ran: CheckRun, output: str) -> str:
    """Where to look for a denial. A failed assertion speaks for itself, whatever else was printed."""
    messages = {test.message for test in ran.tests if test.outcome in ("fail", "unloaded")}
    only_assertions = messages and all(map(errors.is_failed_assertion, messages))
    return "\n".join([*messages, "" if only_assertions else output])


def denial(output: str, grants: Grants, allowed: list[Path], mounts: bool) -> str | None:
    """`allowed` are the folders that it could write. With `mounts`, a denied write has its own error."""
    for line in output.splitlines():
        if _HARMLESS.search(line):
            continue
        if _READ_ONLY.search(line) or (not mounts and _NOT_PERMITTED.search(line)):
            outside = [p for p in map(Path, _PATH.findall(line)) if not any(map(p.is_relative_to, allowed))]
            if outside:
                folder = outside[-1] if outside[-1].is_dir() else outside[-1].parent
                return _grant(f"the sandbox denied a write to {outside[-1]}", "write", [str(folder)])
    if not grants.network:
        refused = _REFUSED.search(output) or (not mounts and _NOT_PERMITTED.search(output))
        if refused and (ports := _served_on_the_host(output, grants)):
            return _grant(f"the sandbox keeps it from port {ports[0]} of this machine", "ports", ports)
        if _OFFLINE.search(output) or errors.is_offline(output):
            return _grant("the sandbox has no network", "network", True)
    if re.search(r"connect|socket", output, re.I):
        for path in dict.fromkeys(_PATH.findall(output)):
            with suppress(OSError):
                if Path(path).is_socket() and not os.path.realpath(path).startswith(tuple(grants.sockets)):
                    return _grant(f"the sandbox keeps it from the socket {path}", "sockets", [path])
    return None


def missing_variable(output: str, withheld: Iterable[str]) -> str | None:
    lines = output.splitlines()
    complaints = "\n".join(line for line in lines if _UNSET.search(line) or errors.is_about_a_variable(line))
    if names := [name for name in withheld if re.search(rf"\b{re.escape(name)}\b", complaints)]:
        return _grant(f"checks do not get {', '.join(names)}, which looks secret", "env", names)
    return None


def missing_program(output: str, exit_code: int, path: str | None) -> str | None:
    if lacking := errors.not_installed(output):
        return f"`{lacking}` is not installed; install the project's dependencies"
    found = _MISSING.search(output) if exit_code in (2, 127) else None
    return _not_installed(found[1]) if found and not shutil.which(found[1], path=path) else None


def _not_installed(program: str) -> str:
    return f"`{program}` is not on PATH; install it, or activate the project's environment"


def _served_on_the_host(output: str, grants: Grants) -> list[int]:
    """The ports that something outside listens on, of those that the output names, or else the variables."""
    settings = (f"port {value}" if name.endswith("PORT") else value for name, value in os.environ.items())
    named = _PORT.findall(output) or _PORT.findall("\n".join(settings))
    return sorted(filter(_is_taken, {*map(int, named)} - {*grants.ports}))


def _is_taken(port: int) -> bool:
    """Found without connecting, and without the rights that a list of sockets needs on macOS."""
    for host in ("127.0.0.1", "0.0.0.0"):
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((host, port % 65536))
            except OSError as cause:
                if cause.errno == errno.EADDRINUSE:
                    return True
    return False


def cannot_start(command: str, path: str | None) -> str | None:
    """A program named by its path may be one that the task is to write, so only a bare name is looked up."""
    try:
        words = shlex.split(command, comments=True)
    except ValueError:
        words = []
    program = next((word for word in words if not re.match(r"\w+=", word)), "")
    is_bare = re.fullmatch(r"\w[\w.+-]*", program) and "PATH=" not in command
    script = 'sh -n -c "$1" && { command -v "$2" || exit 127; }'
    tried = process.capture(
        ["sh", "-c", script, "sh", command, program if is_bare else "true"], env={"PATH": path or os.defpath}
    )
    if tried.returncode == 127:
        return _not_installed(program)
    return tried.stderr.decode(errors="replace").strip() if tried.returncode else None
