"""macOS: a Seatbelt profile. Paths are passed as parameters, so none is ever part of the profile's text."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso import process
from sayso.sandbox.cell import Cell, Confinement

_PROGRAM = "sandbox-exec"
# Mach services act for their caller outside the sandbox, so only those that ordinary programs need are named.
_BASE = r"""(version 1)
(deny default)
(allow process-exec process-fork sysctl-read user-preference-read pseudo-tty)
(allow ipc-posix-sem ipc-posix-shm iokit-get-properties system-socket)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.logd")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.trustd.agent"))
(allow file-read*)
(allow file-write* file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))"""
_NETWORK = """(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.networkd")
  (global-name "com.apple.ocspd"))"""
_LOOPBACK = """(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))"""


def find() -> Confinement | None:
    if (
        shutil.which(_PROGRAM)
        and not process.capture([_PROGRAM, "-p", "(version 1) (allow default)", "true"]).returncode
    ):
        return Confinement("seatbelt", wrap)
    return None


@contextmanager
def wrap(cell: Cell, command: list[str]) -> Iterator[list[str]]:
    table = process.capture(["/usr/sbin/netstat", "-anp", "tcp"]).stdout.decode(errors="replace")
    text, paths = profile(cell, listening_ports(table))
    yield [_PROGRAM, "-p", text, *(f"-DP{number}={path}" for number, path in enumerate(paths)), *command]


def listening_ports(netstat: str) -> set[int]:
    return {int(port) for port in re.findall(r"^tcp\S*\s+\d+\s+\d+\s+\S+\.(\d+)\s.*LISTEN", netstat, re.M)}


def profile(cell: Cell, host_ports: Iterable[int]) -> tuple[str, list[Path]]:
    """The profile, in which the last rule that matches decides, and its parameters."""
    paths: list[Path] = []

    def rules(template: str, subjects: Iterable[Path]) -> Iterator[str]:
        for subject in subjects:
            paths.append(subject.resolve())  # Seatbelt sees /private/tmp, never /tmp
            yield template.format(f'(subpath (param "P{len(paths) - 1}"))')

    own, grants = [cell.tree, cell.temp], cell.grants
    lines = [
        _BASE,
        *rules("(allow file-write* {})", [*own, *cell.writable]),
        *rules("(deny file-write* {})", cell.read_only),
        *rules("(deny file-read* file-write* {})", cell.hidden),
        *rules("(allow network-bind network-inbound (local unix-socket {}))", own),
        *rules("(allow network-outbound (remote unix-socket {}))", [*own, *map(Path, grants.sockets)]),
        _NETWORK if grants.network else _LOOPBACK,
    ]
    # macOS has one loopback for all, so a command's own is whatever nobody listens on when it starts.
    closed = () if grants.network else sorted({*host_ports} - {*grants.ports})
    lines += [f'(deny network-outbound (remote ip "localhost:{port}"))' for port in closed]
    return "\n".join(lines), paths
