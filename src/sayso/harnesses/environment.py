"""The variables that an agent gets, and the signs that sayso itself runs inside one's sandbox."""

import os
import re

from sayso.git.core import repo
from sayso.masking import is_secret
from sayso.model.config import Grants

_GITHUB_TOKEN = re.compile(r"(?:^|_)(?:GITHUB|GH|GHE)_(?:\w+_)?(?:TOKEN|PAT)(?:_|$)", re.IGNORECASE)
KEY_NAME = re.compile("KEY|SECRET|TOKEN", re.IGNORECASE)
_NETWORK_ADDRESS = re.compile("PROXY|INDEX|REGISTRY", re.IGNORECASE)
_SHORTEST_TOKEN = 8
# A command that the user let out of the sandbox has these too.
_CODEX_SHELL = {"CODEX_THREAD_ID", "CODEX_SANDBOX_NETWORK_DISABLED"}


def agent_environment() -> dict[str, str]:
    """The user's variables, less the GitHub token under any name, and those that redirect git."""
    variables = repo.environment()
    named = {name for name in variables if _GITHUB_TOKEN.search(name)}
    tokens = [token for name in named if len(token := variables[name].strip()) >= _SHORTEST_TOKEN]
    return {
        name: value
        for name, value in variables.items()
        if name not in named and not any(token in value for token in tokens)
    }


def hidden_from_commands(grants: Grants) -> list[str]:
    """The secrets that the program may need, and that the commands of its model do not."""
    hidden = []
    for name, value in agent_environment().items():
        is_the_way_out = grants.network and _NETWORK_ADDRESS.search(name)
        if KEY_NAME.search(name) or (is_secret(name, value) and not is_the_way_out):
            hidden.append(name)
    return [name for name in hidden if name not in grants.env]


def enclosing_sandbox() -> str | None:
    """If sayso runs inside an agent's sandbox, the message that says so, with the remedy."""
    if os.environ.get("SANDBOX_RUNTIME"):
        host = "Claude Code"
    elif os.environ.get("CODEX_SANDBOX") or (_CODEX_SHELL & os.environ.keys() and _confined()):
        host = "Codex"
    else:
        return None
    return (
        f"sayso is running inside the sandbox of {host}, where it can neither start an agent nor keep "
        "its records. Run it in a terminal of your own, or give the agent `sayso mcp` as an MCP server"
    )


def _confined() -> bool:
    import socket

    try:
        socket.socket().close()
    except PermissionError:
        return True
    return not os.access(os.path.expanduser("~"), os.W_OK)
