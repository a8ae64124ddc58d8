"""Linux: the whole system read-only, in namespaces of its own."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from sayso import process
from sayso.sandbox import relay
from sayso.sandbox.cell import Cell, Confinement

_APART = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
_SYSTEM = ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")
# Programs expect to write here, and the host's sockets live here.
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/run")
_FIRST_OPEN_PORT = 1024
_COMPLAINT = re.compile(rb"bwrap: [^\n]{0,4096}\n?")
_NO_OVERLAYS = ("vfat", "exfat", "msdos", "ecryptfs", "9p", "drvfs", "cifs", "smb3", "vboxsf")


def find() -> Confinement | None:
    program = shutil.which("bwrap")

    def starts(*options: str) -> bool:
        return not process.capture([program or "", *_APART, *_SYSTEM, *options, "true"]).returncode

    if program is None:
        return None
    # The kernel refuses a layer over a folder that has a mount inside it, so /tmp is tried apart.
    over_tmp = starts(*_layer("/tmp"))
    mounts = over_tmp or starts(*_layer(os.path.dirname(__file__)))
    return (
        Confinement("bubblewrap", partial(_wrap, program, over_tmp), mounts) if mounts or starts() else None
    )


def fault() -> str | None:
    """Why it does not start, if it is installed."""
    if not shutil.which("bwrap"):
        return None
    return process.complaint(process.capture(["bwrap", *_APART, *_SYSTEM, "true"]))


class Opening:
    """Hands output on, unless all that there is so far is bubblewrap's own complaint."""

    def __init__(self, sink: process.Sink) -> None:
        self._sink, self._begun = sink, False
        self.complaint = b""

    def feed(self, chunk: bytes) -> None:
        held, self.complaint = self.complaint + chunk, b""
        if not self._begun and _COMPLAINT.fullmatch(held):
            self.complaint = held
        else:
            self._begun = True
            self._sink(held)


def can_layer(folder: Path) -> bool:
    """The kernel refuses a layer over a folder with a mount inside it, and on some file systems."""
    rows = (line.split(" ") for line in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines())
    kinds = {re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), row[1]): row[2] for row in rows}
    own = next((kinds[str(path)] for path in (folder, *folder.parents) if str(path) in kinds), "")
    return own not in _NO_OVERLAYS and not any(point.startswith(f"{folder}/") for point in kinds)


def _layer(path: Path | str) -> list[str]:
    return ["--overlay-src", str(path), "--tmp-overlay", str(path)]


def _bind(option: str, path: Path | str) -> list[str]:
    return [option, str(path), str(path)]


@contextmanager
def _wrap(program: str, over_tmp: bool, cell: Cell, command: list[str]) -> Iterator[list[str]]:
    sockets = [Path(path) for path in cell.grants.sockets]
    # A mount covers what is under it, so they are made from the root down.
    mounts: list[tuple[Path, list[str]]] = [
        *_shared_folders(cell, over_tmp),
        *((path, _layer(path)) for path in cell.layered),
        (cell.seen_as, ["--bind", str(cell.tree), str(cell.seen_as)]),
        *((path, _bind("--bind-try", path)) for path in (cell.temp, *cell.writable, *sockets)),
        *((path, _bind("--ro-bind-try", path)) for path in cell.read_only),
    ]
    mounts.sort(key=lambda mount: len(mount[0].parts))
    options = [word for _, words in mounts for word in words]
    for path in [*filter(_within_reach, cell.hidden), *_host_sockets(cell, sockets, mounts)]:
        cover = ["--tmpfs"] if path.is_dir() else ["--dev-bind", str(cell.stand_ins.get(path, os.devnull))]
        options += [*cover, str(path)]
    network = ["--share-net"] * cell.grants.network
    with ExitStack() as held:
        if cell.grants.ports and not cell.grants.network:
            network += ["--cap-add", "CAP_NET_BIND_SERVICE"] * (min(cell.grants.ports) < _FIRST_OPEN_PORT)
            command = held.enter_context(relay.bridged(cell.grants.ports, cell.temp, command))
        yield [program, *_APART, *network, *_SYSTEM, *options, "--chdir", str(cell.cwd), "--", *command]


def _shared_folders(cell: Cell, over_tmp: bool) -> Iterator[tuple[Path, list[str]]]:
    """Each is the command's own. Of what the host keeps there, it sees the parts that it was told of."""
    told = "\n".join(
        [*cell.needed, sys.prefix, os.path.realpath(sys.executable), os.path.realpath("/etc/resolv.conf")]
    )
    for folder in filter(os.path.isdir, _SHARED_FOLDERS):
        if folder == "/tmp" and over_tmp:
            yield Path(folder), _layer(folder)
            continue
        yield Path(folder), ["--tmpfs", folder]
        for path in map(Path, set(re.findall(rf"(?<![\w/.]){folder}/[^/\s:;'\"]+", told))):
            if (path.is_dir() or path.is_file()) and not path.is_relative_to("/run/user"):
                yield path, _bind("--ro-bind-try", path)


def _host_sockets(cell: Cell, granted: list[Path], mounts: list[tuple[Path, list[str]]]) -> set[Path]:
    """A read-only mount does not stop a connection, so each socket that would be in sight is covered."""
    rows = os.fsdecode(Path("/proc/net/unix").read_bytes()).splitlines()
    paths = {Path(row[row.index(" /") + 1 :]) for row in rows if " /" in row}

    def in_sight(path: Path) -> bool:
        above = [(place, words) for place, words in mounts if path.is_relative_to(place)]
        if any(path.is_relative_to(place) for place in (*granted, *cell.hidden, Path("/dev"))):
            return False
        return not above or above[-1][1][0] == "--ro-bind-try"

    real_paths = {Path(os.path.realpath(path)) for path in paths}
    return {path for path in real_paths if in_sight(path) and _needs_cover(path, cell.sockets_until)}


def _needs_cover(path: Path, until: float) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return stat.S_ISSOCK(status.st_mode) and status.st_mtime <= until and _within_reach(path)


def _within_reach(path: Path) -> bool:
    """Whether it is there for the sandbox, in which root loses its right to enter other users' folders."""
    if not os.path.exists(path):
        return False
    if os.geteuid() != 0:
        return True
    try:
        folders = [folder.stat() for folder in path.resolve().parents]
    except OSError:
        return False
    groups = {os.getegid(), *os.getgroups()}
    for folder in folders:
        search = stat.S_IXGRP if folder.st_gid in groups else stat.S_IXOTH
        if folder.st_uid != 0 and not folder.st_mode & search:
            return False
    return True
