"""Codex CLI."""

import os
from pathlib import Path


def home() -> Path:
    """Where Codex keeps its config, login and conversations."""
    return Path(os.environ.get("CODEX_HOME", "").strip() or "~/.codex").expanduser().absolute()
