"""Whether a gate is on. Hooks ask at every turn, so this imports only `os` and calls no git."""

import os


def switch_file(git_dir: str, gate: str) -> str:
    """While this file exists, the gate `stop` or `plan` is on for the repository or worktree of `git_dir`."""
    return f"{git_dir}/sayso/gate/{gate}"


def gated_root(folder: str, gate: str) -> str | None:
    """The nearest working tree around `folder` that has the gate on."""
    folder = os.path.realpath(folder)
    while True:
        own = _followed(os.path.join(folder, ".git"), "gitdir: ")
        if own and any(os.path.exists(switch_file(at, gate)) for at in (own, _common(own))):
            return folder
        folder, name = os.path.split(folder)
        if not name:
            return None


def _common(git_dir: str) -> str:
    return _followed(f"{git_dir}/commondir", "") or git_dir


def _followed(path: str, prefix: str) -> str | None:
    """The folder at `path`, or the one that the file there points to."""
    try:
        with open(path, "rb") as file:
            target = os.fsdecode(file.readline(4096)).rstrip("\r\n").removeprefix(prefix)
    except IsADirectoryError:
        return path
    except OSError:
        return None
    return os.path.join(os.path.dirname(path), target)
