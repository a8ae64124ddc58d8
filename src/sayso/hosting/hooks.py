"""sayso's one Stop hook in an agent's settings. Codex and Claude Code write hooks in the same shape."""

import json
import shlex
from pathlib import Path
from typing import Any

from sayso import process
from sayso.files import read_text, write_atomically
from sayso.model.errors import SaysoError

TIMEOUT = 600


def stop_command() -> str:
    return shlex.join(process.own_module("sayso", "hook", "stop"))


def stop_entry(timeout: int = TIMEOUT) -> dict[str, Any]:
    """One element of `hooks.Stop`."""
    return {"hooks": [{"type": "command", "command": stop_command(), "timeout": timeout}]}


def install_stop_hook(path: Path, timeout: int = TIMEOUT) -> bool:
    """Leave exactly one hook of ours in `hooks.json` or `settings.json`. Says whether the file changed."""
    return _set_ours(path, stop_entry(timeout)["hooks"][0])


def remove_stop_hook(path: Path) -> bool:
    return _set_ours(path, None)


def has_stop_hook(path: Path) -> bool:
    return any(_is_ours(hook) for group in _read(path)[1] for hook in group["hooks"])


def _is_ours(hook: Any) -> bool:
    try:
        program, *words = shlex.split(hook["command"])
    except (KeyError, TypeError, ValueError, AttributeError):
        return False
    if words == ["hook", "stop"]:
        return Path(program).name == "sayso"
    return words[-4:] == ["-m", "sayso", "hook", "stop"] and all(w.startswith("-") for w in words[:-4])


def _read(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The whole document, and its Stop groups."""
    text = read_text(path, "hooks file", SaysoError) if path.exists() else ""
    try:
        document = json.loads(text.strip() or "{}")
        groups = document.setdefault("hooks", {}).setdefault("Stop", [])
        if not isinstance(groups, list) or not all(isinstance(group["hooks"], list) for group in groups):
            raise TypeError
    except json.JSONDecodeError as error:
        raise SaysoError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); nothing was written"
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise SaysoError(f"{path}: `hooks.Stop` is not a list of hook groups; nothing was written") from error
    return document, groups


def _set_ours(path: Path, wanted: dict[str, Any] | None) -> bool:
    document, groups = _read(path)
    ours = [(group, hook) for group in groups for hook in group["hooks"] if _is_ours(hook)]
    if [hook for _, hook in ours] == ([wanted] if wanted else []):
        return False
    # Codex trusts a hook by its position, so ours is replaced where it stands.
    if wanted and ours:
        group, hook = ours.pop(0)
        group["hooks"][group["hooks"].index(hook)] = wanted
    elif wanted:
        groups.append({"hooks": [wanted]})
    for group, hook in ours:
        group["hooks"] = [each for each in group["hooks"] if each is not hook]
        if not group["hooks"]:
            groups[:] = [each for each in groups if each is not group]
    mode = path.stat().st_mode & 0o777 if path.exists() else 0o600
    write_atomically(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n", mode)
    return True
