"""Where sayso keeps what is the user's, and not one repository's."""

import os
from pathlib import Path


def user_folder(variable: str, fallback: str) -> Path:
    """sayso's folder under one of the XDG roots."""
    return Path(os.environ.get(variable) or Path.home() / fallback) / "sayso"
