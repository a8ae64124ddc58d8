"""Which of the ignored files that the work wrote or deleted can matter to a check."""

from posixpath import basename

from sayso.change.roles import is_prose
from sayso.judge.evidence import Evidence
from sayso.languages import is_source
from sayso.parsing.paths import matches

_LITTER = (
    "__pycache__/",
    "*.pyc",
    ".pytest_cache/",
    ".mypy_cache/",
    ".ruff_cache/",
    ".hypothesis/",
    "*.log",
    ".coverage",
    ".coverage.*",
    "coverage/",
    "htmlcov/",
    "*.egg-info/",
    ".tox/",
    ".nox/",
    ".cache/",
    ".vite/",
    "*.tsbuildinfo",
    "**/_version.py",
    ".DS_Store",
    "*.swp",
    ".idea/",
    ".vscode/",
    ".claude/",
    ".codex/",
    "target/",
    ".vite-temp/",
)
_INSTALLS = ("node_modules/", ".venv/", "venv/", "site-packages/", "vendor/")
_INSTALLER_MARKS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", "pyvenv.cfg", "modules.txt")


def written_by_hand(evidence: Evidence) -> tuple[str, ...]:
    """The ignored paths that the agent wrote, apart from caches and from what an installer wrote."""
    written = evidence.circumstances.ignored
    if any(map(_shows_an_install, written)):
        return _apart_from(written, (*_LITTER, *_INSTALLS))
    return _apart_from(written, _LITTER)


def outdate_the_start(evidence: Evidence) -> bool:
    """Whether the old tree must be measured again, with the ignored files as they are now.

    Otherwise the change would get the credit for a stale database that was deleted beside it.
    """
    around = evidence.circumstances
    if written_by_hand(evidence) or _apart_from(around.ignored_deleted, (*_LITTER, *_INSTALLS)):
        return True
    # Packages that were installed beside an edit to a manifest are that edit's own effect.
    edits_only_code = all(is_source(path) or is_prose(path) for path in evidence.diff.paths)
    return edits_only_code and bool(_apart_from([*around.ignored, *around.ignored_deleted], _LITTER))


def _shows_an_install(path: str) -> bool:
    name = basename(path.rstrip("/"))
    return name in _INSTALLER_MARKS or f"{name}/" in _INSTALLS or ".dist-info" in path


def _apart_from(paths: list[str], patterns: tuple[str, ...]) -> tuple[str, ...]:
    kept = []
    for path in paths:
        if not any(matches(path.rstrip("/"), pattern) for pattern in patterns):
            kept.append(path)
    return tuple(kept)
