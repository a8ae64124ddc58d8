"""Moving over from a config of the-loop."""

import os
from pathlib import Path

from sayso import config as settings
from sayso.config.migrate import Migration, migrate
from sayso.flows.shared.project import PathLike, resolve
from sayso.git.core.repo import Repo
from sayso.model.errors import UsageError

_THE_LOOP = ".the-loop/cli-config.yaml"


def migrate_config(file: PathLike | None = None, *, cwd: PathLike | None = None) -> Migration:
    """Move `routing.harnessArgs` onto the declared harnesses, keeping comments and a backup."""
    named = file or os.environ.get("SAYSO_CONFIG")
    return migrate(resolve(cwd, named) if named else _usual_config(cwd))


def _usual_config(cwd: PathLike | None) -> Path:
    try:
        root = Repo.discover(cwd).root
    except UsageError:
        root = Path(cwd or ".").resolve()
    places = [root / settings.FILE_NAME, settings.user_file(), root / _THE_LOOP, Path.home() / _THE_LOOP]
    present = [path for path in places if path.is_file()]
    if not present:
        raise UsageError(f"no config to migrate; name a FILE. Looked for {', '.join(map(str, places))}")
    return next((path for path in present if b"harnessArgs" in path.read_bytes()), present[0])
