"""A real PostgreSQL server of the test run's own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.tools import need


@pytest.fixture(scope="session")
def postgres(postgres_server):
    """The server's URL."""
    return postgres_server.url


@pytest.fixture(scope="session")
def postgres_server():
    """Its `url`, and a way to `stop` and `start` it."""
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
    server = SimpleNamespace(
        url=f"postgresql://postgres@127.0.0.1:{port}/postgres",
        start=partial(
            call, "pg_ctl", "-l", folder / "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start"
        ),
        stop=partial(call, "pg_ctl", "-m", "fast", "stop"),
    )
    server.start()
    yield server
    call("pg_ctl", "-m", "immediate", "stop")
    shutil.rmtree(folder)
