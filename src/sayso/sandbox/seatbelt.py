"""macOS: a Seatbelt profile. Paths are passed as parameters, so none is ever part of the profile's text."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso import languages, process
from sayso.model.config import Grants
from sayso.model.errors import RunError
from sayso.sandbox.cell import Cell, Confinement

NAME = "seatbelt"
_PROGRAM = "sandbox-exec"
# Mach services act for their caller outside the sandbox, so only those that ordinary programs need are named.
_BASE = r"""(version 1)
(deny default)
(allow process-exec process-fork sysctl-read user-preference-read pseudo-tty)
(allow ipc-posix-sem ipc-posix-shm iokit-get-properties system-socket)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow mach-priv-task-port (target same-sandbox))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.PowerManagement.control")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.cfprefsd.agent")
  (global-name "com.apple.cfprefsd.daemon")
  (local-name "com.apple.cfprefsd.agent")
  (global-name "com.apple.logd")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.trustd.agent"))
(allow file-read*)
(allow file-ioctl (literal "/dev/random") (literal "/dev/urandom"))
(allow file-write* file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (literal "/dev/stdout") (literal "/dev/stderr") (subpath "/dev/fd")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))"""
# A headless Chromium's processes find each other by a Mach name, and draw with the system's fonts.
_BROWSER = r"""(allow mach-register mach-lookup
  (global-name-regex #"\.MachPortRendezvousServer\.[0-9]+$")
  (global-name-regex #"^org\.chromium\.crashpad\.child_port_handshake\."))
(allow mach-lookup
  (global-name "com.apple.FontObjectsServer")
  (global-name "com.apple.coreservices.launchservicesd")
  (global-name "com.apple.fonts")
  (global-name "com.apple.lsd.mapdb"))
(allow iokit-open
  (iokit-registry-entry-class "IOSurfaceRootUserClient") (iokit-user-client-class "IOSurfaceSendRight"))"""
# Whatever TMPDIR says, these are the files of Apple's mktemp and xcrun, and the here-documents of its sh.
_SYSTEM_TEMP = r"""(allow file-write*
  (regex #"^/private/var/folders/[^/]+/[^/]+/T/(tmp\.|xcrun_db|TemporaryItems)")
  (regex #"^/private/(var/)?tmp/sh-thd"))"""
# The first shows any process's variables. The second writes a file through a descriptor opened for reading.
_LOOPHOLES = """(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(deny system-fcntl (fcntl-command 80 110))"""
_NETWORK = """(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.networkd")
  (global-name "com.apple.ocspd"))"""
# A test's server often binds every address. It is still reached from the loopback alone.
_LOOPBACK = """(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))"""


def find() -> Confinement | None:
    return Confinement(NAME, wrap) if shutil.which(_PROGRAM) and not fault() else None


def fault() -> str | None:
    """Why it does not start. The real profile is tried, since macOS refuses one with a rule that it lacks."""
    if not shutil.which(_PROGRAM):
        return None
    nowhere = Path("/var/empty")
    cell = Cell(nowhere, nowhere, nowhere, nowhere, Grants(), [], [nowhere / "a"], [nowhere / "b"], [], [])
    tried = process.capture([*_start(cell, [1]), "/usr/bin/true"])
    return process.complaint(tried)


@contextmanager
def wrap(cell: Cell, command: list[str]) -> Iterator[list[str]]:
    yield [*_start(cell, () if cell.grants.network else host_ports()), *command]


def _start(cell: Cell, ports: Iterable[int]) -> list[str]:
    text, paths = profile(cell, ports)
    return [_PROGRAM, "-p", text, *(f"-DP{number}={path}" for number, path in enumerate(paths))]


def variables(env: dict[str, str]) -> dict[str, str]:
    """What toolchains need to be told to work under the profile."""
    found: dict[str, str] = {}
    for language in languages.every():
        found |= language.seatbelt_variables(env)
    return found


def host_ports() -> set[int]:
    """netstat knows of every user's, but may list nothing, so the user's own processes are asked as well."""
    import psutil

    ports: set[int] = set()
    with suppress(RunError):
        table = process.capture(["/usr/sbin/netstat", "-anp", "tcp"]).stdout
        ports = listening_ports(table.decode(errors="replace"))
    for each in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            ports.update(one.laddr.port for one in each.net_connections("tcp") if one.status == "LISTEN")
    return ports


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
        _BROWSER,
        _SYSTEM_TEMP,
        _LOOPHOLES,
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
