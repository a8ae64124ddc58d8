"""Which ignored paths a tool can make again."""

from pathlib import Path

from sayso import languages
from sayso.languages.files import is_installed, is_litter, matches


def is_made_by_a_tool(folder: Path) -> bool:
    """Installed packages, or a folder that marks itself as a cache."""
    return is_installed(folder) or (folder / "CACHEDIR.TAG").exists()


def is_output(folder: Path) -> bool:
    """By its name alone, which a folder of results may have too."""
    return matches(folder.name, languages.gathered("build_folders")) or is_litter(folder.name)
