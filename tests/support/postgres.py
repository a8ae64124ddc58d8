"""A real PostgreSQL server of the test run's own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support.tools import need


@pytest.fixture(scope="session")
def postgres():
    """The server's URL."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None) or Path(need("initdb")).parent
    folder = Path(tempfile.mkdtemp(prefix="sayso-postgres-"))
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def call(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    call("initdb", "--no-sync", "--auth=trust", "--username=postgres")
    call("pg_ctl", "-l", folder / "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
    yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
    call("pg_ctl", "-m", "immediate", "stop")
    shutil.rmtree(folder)
