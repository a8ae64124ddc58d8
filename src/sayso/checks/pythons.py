"""Python environments, read from their files: starting one would run code that an agent may have written."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

VENV_MARK = "pyvenv.cfg"


def is_pointer(path: Path) -> bool:
    """Whether this file of site-packages may lead imports to a project's own folder."""
    return path.suffix in (".pth", ".egg-link") or (path.suffix == ".py" and "editable" in path.name)


def is_built(path: Path) -> bool:
    """Whether an editable install left this ignored file among the sources: a version, or an extension."""
    return bool(re.fullmatch(r"_*(?:\w+_)?version_*\.py|\w+\.(?:cpython-.+|abi3)\.so", path.name))


def sites(program: Path | str) -> list[Path]:
    """The package folders of the environment that a program such as `python` or `pytest` belongs to."""
    prefix = Path(program).absolute().parent.parent
    if (prefix / VENV_MARK).exists():
        return list(prefix.glob("lib/*/site-packages"))
    prefixes = [prefix, Path.home() / ".local", *([Path("/usr/local")] * (prefix == Path("/usr")))]
    if Path(program).parent.name == "shims":  # pyenv's
        chosen = os.environ.get("PYENV_VERSION") or (
            (prefix / "version").exists() and (prefix / "version").read_text()
        )
        prefixes += [prefix / "versions" / name for name in str(chosen).replace(":", " ").split()[:1]]
    return [site for each in prefixes for site in each.glob("lib/python*/*-packages")]


def interpreters(root: Path) -> list[tuple[str, list[Path]]]:
    """The project's own first, each as a check would name it, with its package folders."""
    own = [f"{name}/bin/python" for name in (".venv", "venv") if (root / name / "bin/python").exists()]
    on_path = [(name, found) for name in ("python", "python3") if (found := shutil.which(name))]
    return [(name, sites(root / name)) for name in own] + [(name, sites(found)) for name, found in on_path]


def editable_folders(programs: Iterable[Path | str], checkouts: Iterable[Path]) -> list[str]:
    """The folders of these checkouts that editable installs import from, relative to their checkout."""
    pointers = {
        path for program in programs for site in sites(program) for path in site.iterdir() if is_pointer(path)
    }
    return sorted(
        {folder for checkout in checkouts for path in pointers for folder in _pointed_at(path, checkout)}
    )


def copied_folders(programs: Iterable[Path | str], checkouts: Sequence[Path]) -> list[str]:
    """Where the sources lie of the pure packages that a plain `pip install .` copied from these checkouts."""
    found = set()
    for record in {
        r for each in programs for s in sites(each) for r in s.glob("*.dist-info/direct_url.json")
    }:
        with suppress(OSError, ValueError, KeyError):
            origin = json.loads(record.read_bytes())
            folder = Path(os.path.realpath(unquote(urlsplit(origin["url"]).path)))
            is_pure = "Root-Is-Purelib: true" in record.with_name("WHEEL").read_text()
            if is_pure and not origin["dir_info"].get("editable"):
                source = folder / "src" if (folder / "src").is_dir() else folder
                found |= {str(source.relative_to(each)) for each in checkouts if source.is_relative_to(each)}
    return sorted(found)


def _pointed_at(pointer: Path, checkout: Path) -> Iterator[str]:
    with suppress(OSError):
        text = pointer.read_text(errors="replace")
        if pointer.suffix == ".py":  # a finder maps each package to its own folder or file
            places = [os.path.dirname(each) for each in re.findall(r"['\"](/[^'\"]+)['\"]", text)]
        else:
            places = [line for line in text.splitlines() if line.startswith("/")]
        for place in map(Path, map(os.path.realpath, places)):
            if place.is_relative_to(checkout) and not place.is_relative_to(pointer.parent):
                yield str(place.relative_to(checkout))
