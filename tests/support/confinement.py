"""Choosing how checks are confined, whatever this machine would pick."""

import os
import shutil
from pathlib import Path

from tests.support.tools import need

WAYS = ("bubblewrap", "old bubblewrap", "none")


def confine(way, folder, monkeypatch):
    """Put a `bwrap` first on PATH that lacks overlays, as versions before 0.11 do, or never starts."""
    real = need("bwrap")
    scripts = {
        "old bubblewrap": f'case "$*" in *--tmp-overlay*) exit 1;; esac; exec {real} "$@"',
        "none": "exit 1",
    }
    if way in scripts:
        programs = Path(folder, "confinement")
        programs.mkdir()
        (programs / "bwrap").write_text(f"#!/bin/sh\n{scripts[way]}\n")
        (programs / "bwrap").chmod(0o755)
        if way == "none":
            shutil.copy(programs / "bwrap", programs / "codex")
        monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
