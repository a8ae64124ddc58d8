"""sayso's one marked block in the instructions that Codex reads. It is never committed."""

import os
import re
from pathlib import Path

from sayso import prompts
from sayso.files import rewrite, write_atomically
from sayso.git.core.repo import Repo
from sayso.model.errors import SaysoError

BEGIN = "<!-- sayso:begin (sayso rewrites this block; keep your own text outside it) -->"
END = "<!-- sayso:end -->"

_PLAIN, _OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_MARKER = re.compile(rb"<!--\s*sayso:(begin|end)\b[^\n>]*>?")


def write_block(folder: Path, repo: Repo | None, codex_home: Path) -> Path:
    """Put the block where Codex reads it for `folder`, and say which file that is."""
    name = _OVERRIDE if os.path.lexists(folder / _OVERRIDE) else _PLAIN
    path = _within(folder, name)
    if repo and _tracked(repo, folder / name, path):
        # A new override file would silence the AGENTS.md beside it.
        name = next((each for each in (_OVERRIDE, _PLAIN) if os.path.lexists(codex_home / each)), name)
        path, repo = _within(codex_home, name), None
    old = path.read_bytes() if path.exists() else b""
    new = with_block(old, path)
    if repo:
        _exclude(repo, {folder / name, path})
    if new != old:
        rewrite(path, new, 0o644)
    return path


def with_block(text: bytes, path: Path) -> bytes:
    """`text` with the current block in it. Every byte outside the markers stays."""
    if b"\0" in text:
        raise SaysoError(f"{path} is not UTF-8 text, so Codex cannot read it; nothing was written")
    newline = b"\r\n" if b"\r\n" in text else b"\n"
    block = f"{BEGIN}\n{prompts.render('item-instructions').strip()}\n{END}".encode().replace(b"\n", newline)
    markers = list(_MARKER.finditer(text))
    if not markers:
        gap = newline * (1 if text.endswith(b"\n") else 2) if text else b""
        return text + gap + block + newline
    if [each[1] for each in markers] != [b"begin", b"end"] or not all(m[0].endswith(b"-->") for m in markers):
        line = text.count(b"\n", 0, markers[0].start()) + 1
        raise SaysoError(
            f"{path}:{line}: the markers of sayso's block are damaged; nothing was written. "
            "Leave one `sayso:begin` line and one `sayso:end` line after it, or remove the block"
        )
    return text[: markers[0].start()] + block + text[markers[1].end() :]


def _within(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder.resolve()) or ".git" in path.relative_to(folder.resolve()).parts:
        raise SaysoError(f"{folder / name} is a link that leads out, to {path}; nothing was written")
    return path


def _tracked(repo: Repo, *paths: Path) -> bool:
    return bool(repo.git("--literal-pathspecs", "ls-files", "--", *map(str, paths)))


def _exclude(repo: Repo, paths: set[Path]) -> None:
    excludes = repo.common_dir / "info" / "exclude"
    old = excludes.read_bytes() if excludes.exists() else b""
    names = [bytes(path.relative_to(repo.root)) for path in sorted(paths)]
    patterns = [b"/" + re.sub(rb"([\\*?\[ ])", rb"\\\1", name) for name in names]
    if missing := [pattern for pattern in patterns if pattern not in old.splitlines()]:
        ended = old if old.endswith(b"\n") or not old else old + b"\n"
        write_atomically(excludes, ended + b"\n".join(missing) + b"\n", 0o644)
    for path in paths:
        if repo.query("check-ignore", "-q", "--", str(path)) is None:
            raise SaysoError(f"a `!` line of .gitignore would let {path} be committed; nothing was written")
