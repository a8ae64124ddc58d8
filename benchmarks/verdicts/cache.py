"""What the benchmark downloads, kept outside the repository."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sayso-verdicts-benchmark"


@cache
def install(name: str, *requirements: str) -> Path:
    """Make a virtual environment once, and return its bin folder."""
    home = CACHE / name
    stamp, wanted = home / "requirements.txt", "\n".join(requirements)
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        pip(home / "bin", "install", *requirements)
        stamp.write_text(wanted)
    return home / "bin"


def pip(programs: Path, *arguments: str | Path) -> None:
    command = [programs / "python", "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr)
