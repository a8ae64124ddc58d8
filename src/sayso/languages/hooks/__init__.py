"""What the hooks of all languages share. The files beside this one run inside a check, not in sayso."""

import shutil
from pathlib import Path

from sayso.languages.contexts import Stage
from sayso.languages.language import Language

_HERE = Path(__file__).parent
_PACKAGE = "python/sayso_hooks"  # on the stage, where both a wrapper and a project's Python import it
_NO_BYTECODE = shutil.ignore_patterns("__pycache__")
SHIM = _HERE / "shim.sh"


def copy_shared(stage: Path) -> None:
    shutil.copytree(_HERE / "shared/sayso_hooks", stage / _PACKAGE, ignore=_NO_BYTECODE)
    shutil.copy(_HERE / "shared/wrap.py", (stage / _PACKAGE).parent)


def copy(language: Language, stage: Stage) -> None:
    for source in language.folder.glob("hooks/[!_]*"):
        if source.suffix == ".py":
            shutil.copy(source, stage.folder / _PACKAGE)
        elif source.is_dir():
            shutil.copytree(source, stage.home / source.name, ignore=_NO_BYTECODE)
        else:
            stage.home.mkdir(exist_ok=True)
            shutil.copy(source, stage.home)
