"""The sandbox that Claude Code puts around a worker's commands."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sayso.files import write_atomically
from sayso.harnesses import probe
from sayso.harnesses.environment import hidden_from_commands
from sayso.harnesses.protocol import TurnRequest
from sayso.model.errors import RunError
from sayso.sandbox import remedies

PLACEHOLDERS = (
    *(".claude", ".mcp.json", ".idea", ".vscode", ".gitconfig", ".gitmodules", ".ripgreprc"),
    *(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile"),
)

# On Linux a command has a loopback of its own, and its one way out is the proxy, which holds it to the
# granted ports. A database client knows no proxy, so each port is relayed through it.
_RELAY = """(
proxy=${{HTTP_PROXY#http://}}
socat TCP-LISTEN:{port},bind=127.0.0.1,fork \\
  "PROXY:127.0.0.1:127.0.0.1:{port},proxyport=${{proxy##*:}},proxyauth='${{proxy%@*}}'" &
while kill -0 $! && ! grep -q ':{port:04X} ' /proc/net/tcp; do sleep 0.01; done
) </dev/null >/dev/null 2>&1
"""


def prepare(request: TurnRequest, temp: Path) -> tuple[dict[str, Any], dict[str, str]]:
    """The `sandbox` setting and the variables that go with it, or RunError if it cannot start."""
    if cause := fault():
        raise RunError(f"the sandbox of Claude Code cannot start: {cause}. {remedy()}")
    repo, grants, allowance = request.repo, request.grants, request.allowance(temp)
    if grants.ports and sys.platform == "linux":
        allowance.env["CLAUDE_ENV_FILE"] = _relays(grants.ports, temp / "relays.sh")
    local = [f"{host}:{port}" for port in grants.ports for host in ("localhost", "127.0.0.1")]
    settings = {
        "enabled": True,
        "failIfUnavailable": True,
        "autoAllowBashIfSandboxed": True,
        "allowUnsandboxedCommands": False,
        "filesystem": {
            "allowWrite": [str(path) for path in allowance.write],
            # sayso's records and snapshots are in there, with git's hooks and config.
            "denyWrite": sorted({str(path) for path in (repo.common_dir, repo.git_dir, repo.root / ".git")}),
            "denyRead": [str(path) for path in request.unreadable()],
        },
        "network": {
            "allowedDomains": ["*"] if grants.network else local,
            "allowUnixSockets": [str(path) for path in allowance.sockets],
            # For macOS, where a test could otherwise neither listen nor reach a granted port.
            "allowLocalBinding": True,
            "allowLocalPorts": grants.ports,
        },
        "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in hidden_from_commands(grants)]},
    }
    return settings, allowance.env


def read_denials(paths: Sequence[Path]) -> list[str]:
    """Permission rules, which hold for Claude Code's own tools and the commands that it can analyse."""
    return [f"Read(/{path}{'/**' * path.is_dir()})" for path in paths]


def fault() -> str | None:
    """Claude Code notices a missing bubblewrap, but not one that the system refuses."""
    if sys.platform != "linux":
        return None
    if missing := _missing():
        return f"{' and '.join(missing)} not found on PATH"
    # A container may allow the namespaces, and refuse a new /proc in them.
    options = ("--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc")
    return probe.complaint(probe.ask("bwrap", *options, "true"))


def remedy() -> str:
    return remedies.INSTALL if _missing() else remedies.remedy()


def _missing() -> list[str]:
    return [name for name in ("bwrap", "socat") if not shutil.which(name)]


def _relays(ports: Sequence[int], script: Path) -> str:
    own = os.environ.get("CLAUDE_ENV_FILE")
    lines = [f". {shlex.quote(own)}\n"] if own else []
    write_atomically(script, "".join([*lines, *(_RELAY.format(port=port) for port in ports)]))
    return str(script)
