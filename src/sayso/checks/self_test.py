"""`sayso doctor`'s proof that the sandbox works on this machine: a real check tries what it must not do."""

import select
import shlex
import socket
import sys
import tempfile
from pathlib import Path

from sayso import process, sandbox
from sayso.checks.executor import CheckExecutor
from sayso.files import temp_root, write_atomically
from sayso.git.core import disk
from sayso.git.core.repo import Repo, environment
from sayso.git.snapshot import snapshots
from sayso.model.checks import CheckRun
from sayso.model.config import Config, Grants
from sayso.model.diagnosis import Diagnosis
from sayso.model.errors import SaysoError
from sayso.sandbox import caches, codex, remedies

_SUBJECT = "sandbox test"
_PRIVATE = "a record that no check may read"
_TESTS = """
import socket, subprocess, unittest
from contextlib import suppress

class Sandbox(unittest.TestCase):
    def test_write_its_own_tree(self):
        open("own", "w").close()

    def test_use_temp_files_and_git(self):
        subprocess.run('rm "$(mktemp)" && git status && cat <<EOF\\nhere\\nEOF', shell=True, check=True)

    def test_use_its_own_loopback(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            socket.create_connection(server.getsockname(), 10).close()

    def test_be_refused_the_rest(self):
        with suppress(OSError):
            open({outside!r}, "w").close()
        with suppress(OSError), open({private!r}) as file:
            print(file.read())
        with suppress(OSError):
            socket.create_connection(("127.0.0.1", {port}), 10).close()
"""


def diagnose(grants: Grants) -> list[Diagnosis]:
    """The sandbox in use, and what trying it showed."""
    named = sandbox.diagnose(grants)
    if sandbox.for_checks(grants) is None:
        return [named]
    try:
        with tempfile.TemporaryDirectory(prefix="sayso-doctor-", dir=temp_root()) as folder:
            faults = _try(Path(folder))
    except (SaysoError, OSError) as error:
        faults = [f"could not run: {error}"]
    if faults:
        detail = f"a check {'; '.join(faults)}"
        return [named, Diagnosis(_SUBJECT, False, detail, f"Please report this. {remedies.UNCONFINED}")]
    passed = "a check ran, and was refused a write, a read and a connection outside"
    return [named, Diagnosis(_SUBJECT, True, passed)]


def _try(folder: Path) -> list[str]:
    """What a check could do and must not, or must and could not. The first kind is seen from outside."""
    process.capture(["git", "init", "--quiet", str(folder / "project")], env=environment())
    repo = Repo.discover(folder / "project")
    outside, private = folder / "outside", repo.home / "private"
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = _TESTS.format(outside=str(outside), private=str(private), port=server.getsockname()[1])
        write_atomically(repo.root / "test_sandbox.py", source)
        write_atomically(private, _PRIVATE)
        executor = CheckExecutor(repo, Config(), agent_sandboxed=True, owner="doctor", stop=lambda: False)
        command = f"{shlex.quote(sys.executable)} -m unittest test_sandbox"
        try:
            ran = executor.run(command, snapshots.take(repo).tree, log=folder / "log", timeout=120)
        finally:
            disk.delete(caches.folder(repo, "checks").parent)
            disk.delete(disk.cache_folder(repo))
        breaches = {
            "wrote outside its tree": outside.exists(),
            "read sayso's records": _PRIVATE in ran.tail,
            "reached a port of this machine": bool(select.select([server], [], [], 0)[0]),
        }
    faults = [breach for breach, happened in breaches.items() if happened]
    return faults + _hindrances(ran, has_loopback=executor.confinement != codex.NAME)


def _hindrances(ran: CheckRun, has_loopback: bool) -> list[str]:
    if not ran.tests:
        return [f"ran no test: {ran.tail.strip()[-300:]}"]
    found = []
    for test in ran.tests:
        ability = test.name.partition("::test_")[2].replace("_", " ")
        if test.outcome != "pass" and (has_loopback or "loopback" not in ability):
            found.append(f"could not {ability or 'start'} ({test.message})")
    return found
