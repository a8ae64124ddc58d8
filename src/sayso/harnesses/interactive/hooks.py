"""sayso's hooks in an agent's settings. Codex and Claude Code write hooks in the same shape."""

import json
import shlex
from pathlib import Path
from typing import Any

from sayso import process
from sayso.files import read_text, rewrite
from sayso.model.errors import SaysoError
from sayso.parsing import data

TIMEOUT = 600
EVENTS = {"stop": "Stop", "prompt": "UserPromptSubmit"}  # by the name that `sayso hook` takes


def stop_entry() -> dict[str, Any]:
    """One element of `hooks.Stop`."""
    return {"hooks": [_hook("stop")]}


def has_hook(path: Path, name: str) -> bool:
    return any(_is_ours(hook, name) for group in _read(path, name)[1] for hook in group["hooks"])


def _hook(name: str) -> dict[str, Any]:
    command = shlex.join(process.own_module("sayso", "hook", name))
    return {"type": "command", "command": command, "timeout": TIMEOUT}


def _is_ours(hook: Any, name: str) -> bool:
    try:
        program, *words = shlex.split(hook["command"])
    except (KeyError, TypeError, ValueError, AttributeError):
        return False
    if words == ["hook", name]:
        return Path(program).name == "sayso"
    return words[-4:] == ["-m", "sayso", "hook", name] and all(w.startswith("-") for w in words[:-4])


def _read(path: Path, name: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The whole document, and its groups for that hook's event."""
    event = EVENTS[name]
    text = read_text(path, "hooks file", SaysoError) if path.exists() else ""
    try:
        document = data.load_json(text.strip() or "{}", path)
        groups = document.setdefault("hooks", {}).setdefault(event, [])
        if not isinstance(groups, list) or not all(isinstance(group["hooks"], list) for group in groups):
            raise TypeError
    except json.JSONDecodeError as error:
        raise SaysoError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); nothing was written"
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise SaysoError(
            f"{path}: `hooks.{event}` is not a list of hook groups; nothing was written"
        ) from error
    return document, groups


def set_hook(path: Path, name: str, *, present: bool) -> None:
    """Leave exactly one such hook of ours in the file, or none."""
    wanted = _hook(name) if present else None
    document, groups = _read(path, name)
    ours = [(group, hook) for group in groups for hook in group["hooks"] if _is_ours(hook, name)]
    if [hook for _, hook in ours] == ([wanted] if wanted else []):
        return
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
    if not groups:
        del document["hooks"][EVENTS[name]]
    rewrite(path, json.dumps(document, indent=2, ensure_ascii=False) + "\n")
