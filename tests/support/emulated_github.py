"""The `emulate` GitHub server, held to loopback: left to itself it listens on every interface."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import httpx
import psutil
import pytest

from tests.support.github_server import MAINTAINER, NAME, OPERATOR
from tests.support.tools import NODE_MODULES, need

_SCRIPT = """
import http from "node:http";
const [api, port, seed] = process.argv.slice(1);
const listen = http.Server.prototype.listen;
http.Server.prototype.listen = function () {
  return listen.call(this, Number(port), "127.0.0.1", () => console.log("ready"));
};
const { createEmulator } = await import(api);
const baseUrl = `http://127.0.0.1:${port}`;
await createEmulator({ service: "github", port: Number(port), seed: JSON.parse(seed), baseUrl });
process.stdin.on("end", () => process.exit()).resume();
"""
_PEOPLE = (OPERATOR, MAINTAINER)
_SEED = {
    "tokens": {f"token-of-{login}": {"login": login, "scopes": ["repo", "user"]} for login in _PEOPLE},
    "github": {
        "users": [{"login": login} for login in _PEOPLE],
        "orgs": [{"login": "acme", "members": [{"login": login, "role": "admin"} for login in _PEOPLE]}],
        "repos": [{"owner": "acme", "name": "calc", "auto_init": True}],
    },
}


@contextmanager
def emulated_github():
    """Gives the API's address, and the maintainer's client for the repository."""
    api = NODE_MODULES / "emulate" / "dist" / "api.js"
    if not api.exists():
        pytest.skip("emulate is not installed; `make test` names the line to run")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [need("node"), "--input-type=module", "-e", _SCRIPT, api.as_uri(), str(port), json.dumps(_SEED)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, **pipes) as server:
        assert server.stdout.readline() == b"ready\n"
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        url = f"http://127.0.0.1:{port}"
        with httpx.Client(
            base_url=f"{url}/repos/{NAME}/",
            headers={"Authorization": f"Bearer token-of-{MAINTAINER}"},
            event_hooks={"response": [httpx.Response.raise_for_status]},
            trust_env=False,
        ) as maintainer:
            yield url, maintainer
