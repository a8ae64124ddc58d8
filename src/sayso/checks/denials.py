"""Telling a check that the sandbox stopped from one that failed, and naming the grant that it needs."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sayso import process
from sayso.model.config import Grants

_READ_ONLY = re.compile(r"read-only file system|\bEROFS\b", re.I)
_NOT_PERMITTED = re.compile(r"operation not permitted|\bEPERM\b", re.I)
_OFFLINE = re.compile(
    r"failure in name resolution|network is unreachable|\bEAI_AGAIN\b|\bENETUNREACH\b|dns error"
    r"|could(?: not|n't) resolve (?:host|proxy)|dial (?:tcp|udp)[^\n]*lookup|nodename nor servname",
    re.I,
)
_REFUSED = re.compile(
    r"connection refused|\bECONNREFUSED\b|could(?: not|n't) connect|failed to connect", re.I
)
_PATH = re.compile(r"(?<![\w.])/[^\s'\"`:,)]+")
_MISSING = re.compile(
    r"(?m)^(?:/bin/)?(?:sh|bash|make|env)(?:: (?:line )?\d+)?: '?([\w.+-]+)'?: (?:command not|not f|No such)"
)


def _grant(cause: str, key: str, value: object) -> str:
    line = f"sandbox: {{{key}: {json.dumps(value)}}}"
    return f"{cause}. To allow it, add this to sayso.yaml and run `sayso trust`: {line}"


def denial(output: str, grants: Grants, allowed: list[Path], mounts: bool) -> str | None:
    """`allowed` are the folders that it could write. With `mounts`, a denied write has its own error."""
    for line in output.splitlines():
        if _READ_ONLY.search(line) or (not mounts and _NOT_PERMITTED.search(line)):
            outside = [p for p in map(Path, _PATH.findall(line)) if not any(map(p.is_relative_to, allowed))]
            if outside:
                folder = outside[-1] if outside[-1].is_dir() else outside[-1].parent
                return _grant(f"the sandbox denied a write to {outside[-1]}", "write", [str(folder)])
    if not grants.network:
        if _REFUSED.search(output) and (ports := _served_on_the_host(output, grants)):
            return _grant(f"the sandbox keeps it from port {ports[0]} of this machine", "ports", ports)
        if _OFFLINE.search(output):
            return _grant("the sandbox has no network", "network", True)
    if re.search(r"connect|socket", output, re.I):
        granted = [os.path.expanduser(path) for path in grants.sockets]
        for path in dict.fromkeys(_PATH.findall(output)):
            with suppress(OSError):
                if Path(path).is_socket() and not path.startswith(tuple(granted)):
                    return _grant(f"the sandbox keeps it from the socket {path}", "sockets", [path])
    return None


def missing_variable(output: str, withheld: Iterable[str]) -> str | None:
    if names := [name for name in withheld if re.search(rf"\b{re.escape(name)}\b", output)]:
        return _grant(f"checks do not get {', '.join(names)}, which looks secret", "env", names)
    return None


def missing_program(output: str, exit_code: int, path: str | None) -> str | None:
    found = _MISSING.search(output) if exit_code in (2, 127) else None
    return _not_installed(found[1]) if found and not shutil.which(found[1], path=path) else None


def _not_installed(program: str) -> str:
    return f"`{program}` is not on PATH; install it, or activate the project's environment"


def _served_on_the_host(output: str, grants: Grants) -> list[int]:
    """The ports that the output names and that something outside listens on."""
    import psutil

    named = {
        int(port)
        for port in re.findall(r"(?:port[ =:]*|localhost:|127\.0\.0\.1(?:', |:)|::1\]?:)(\d{2,5})\b", output)
    }
    with suppress(psutil.Error):
        served = {
            each.laddr.port
            for each in psutil.net_connections("tcp")
            if each.status == "LISTEN" and each.laddr
        }
        return sorted((named & served) - set(grants.ports))
    return []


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
