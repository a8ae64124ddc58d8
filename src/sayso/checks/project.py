"""How a project is set up, built and tested, where its own files say so."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayso.checks import pythons
from sayso.parsing import data

# A lock file, the program that it belongs to, and what installs exactly what it names.
_NODE = (
    ("pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun", "bun install --frozen-lockfile"),
    ("bun.lockb", "bun", "bun install --frozen-lockfile"),
    ("package-lock.json", "npm", "npm ci --no-audit --no-fund"),
)
_PYTHON = (("uv.lock", "uv", "uv sync --frozen"), ("poetry.lock", "poetry", "poetry install"))
# One line with no prerequisites, which calls a test runner.
_PLAIN_TARGET = re.compile(
    r"(?m)^test *: *\n\t@?(go(?= test)|cargo(?= test)|pytest|node|python3?(?= -m \w+test)).*$(?!\n\t)"
)
_PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
OUTPUT_NAMES = ("dist", "build", "lib", "out")


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        found = data.load_json(data.read(folder / "package.json"), folder / "package.json")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _script(manifest: dict[str, Any], name: str) -> str:
    scripts = manifest.get("scripts")
    return str(scripts.get(name) or "") if isinstance(scripts, dict) else ""


def _locked(root: Path, table: tuple[tuple[str, str, str], ...]) -> tuple[str, str, str] | None:
    return next((row for row in table if (root / row[0]).is_file() and shutil.which(row[1])), None)


def _node_program(root: Path) -> str:
    row = _locked(root, _NODE)
    return row[1] if row else "pnpm" if (root / "pnpm-workspace.yaml").is_file() else "npm"


def setup_command(root: Path) -> str | None:
    rows = filter(None, (_locked(root, _PYTHON), _locked(root, _NODE)))
    return " && ".join(row[2] + _uv_test_tools(root) * (row[1] == "uv") for row in rows) or None


def _uv_test_tools(root: Path) -> str:
    """The flags for the extras and groups that hold the tests' needs, which uv leaves out by default."""
    try:
        found = data.load_toml(data.read(root / "pyproject.toml"), root / "pyproject.toml")
    except ValueError:
        return ""
    extras = found.get("project", {}).get("optional-dependencies", {})
    offered = {"extra": extras, "group": found.get("dependency-groups", {})}
    wanted = ("test", "tests", "testing", "dev")
    return "".join(f" --{kind} {name}" for kind, names in offered.items() for name in wanted if name in names)


def _packages(root: Path) -> list[Path]:
    """A workspace's members lie at most two folders down."""
    if not (root / "pnpm-workspace.yaml").is_file() and "workspaces" not in _manifest(root):
        return []
    found = [*root.glob("*/package.json"), *root.glob("*/*/package.json")]
    return [path.parent for path in found if "node_modules" not in path.relative_to(root).parts]


def build_command(tree: Path, command: str, ignored: list[str]) -> str | None:
    """The build of a tree that holds no ignored file yet, if `command` may rest on its output."""
    if (
        (tree / "Cargo.toml").is_file()
        and "cargo" not in command
        and re.search(r"\btarget/(debug|release)/", command)
    ):
        return "cargo build" + " --release" * ("target/release/" in command)
    if not (tree / "package.json").is_file() or _builds_by_itself(tree, command):
        return None
    program = _node_program(tree)
    if not any(_rests_on_output(tree, each, command, ignored) for each in [tree, *_packages(tree)]):
        return None
    if _script(_manifest(tree), "build"):
        return f"{program} run build"
    return "pnpm -r run build" if program == "pnpm" else "npm run build --workspaces --if-present"


def _builds_by_itself(tree: Path, command: str) -> bool:
    runs_test_script = re.search(r"\b(?:npm|pnpm|yarn|bun)(?: run)? test(?!\S)", command)
    scripts = [_script(_manifest(tree), name) for name in ("pretest", "test") if runs_test_script]
    is_scripted = any(re.search(r"\b(?:run|pnpm|yarn) build(?!\S)", script) for script in scripts)
    return is_scripted or bool(re.search(r"\bbuild\b(?!/)", command))


def _rests_on_output(tree: Path, package: Path, command: str, ignored: list[str]) -> bool:
    manifest = _manifest(package)
    if not _script(manifest, "build"):
        return False
    entries = json.dumps([manifest.get(key) for key in ("main", "module", "exports", "bin")])
    named = f"{entries} {_script(manifest, 'test')} {command}"
    return any(
        not (package / name).exists()
        and (f"{name}/" in named or str((package / name).relative_to(tree)) in ignored)
        for name in OUTPUT_NAMES
    )


def test_command(root: Path) -> str | None:
    """A `make test` that does more than run a program may well install things, so it comes last."""
    return next((command for command, usable in _candidates(root) if usable), None)


def _candidates(root: Path) -> Iterator[tuple[str, object]]:
    manifest = _manifest(root)
    if (script := _script(manifest, "test")) and "no test specified" not in script:
        needs_packages = manifest.get("dependencies") or manifest.get("devDependencies")
        installed = any((each / "node_modules").exists() for each in (root, *root.parents))
        program = _node_program(root)
        runnable = installed or not needs_packages or shutil.which(script.split()[0])
        yield f"{program} {'run ' * (program == 'bun')}test", shutil.which(program) and runnable
    elif any(_script(_manifest(each), "test") for each in _packages(root)):
        is_pnpm = _node_program(root) == "pnpm"
        yield (
            "pnpm -r --no-bail test" if is_pnpm else "npm test --workspaces --if-present",
            shutil.which(_node_program(root)),
        )
    has_venv = any((root / name).is_dir() for name in (".venv", "venv"))  # which the target may not use
    if plain := _PLAIN_TARGET.search(data.read(root / "Makefile")):
        yield "make test", shutil.which("make") and shutil.which(plain[1]) and not has_venv
    if cargo := data.read(root / "Cargo.toml"):
        yield "cargo test" + " --workspace" * ("[workspace]" in cargo), shutil.which("cargo")
    yield "go test ./...", (root / "go.mod").is_file() and shutil.which("go")
    yield from _python_candidates(root)
    yield "make test", re.search(r"(?m)^test\s*:(?!=)", data.read(root / "Makefile")) and shutil.which("make")
    if not script and (any(root.glob("*.test.*js")) or any(root.glob("test/*.*js"))):
        tests = [*root.glob("*.test.*js"), *root.glob("test/*.*js")]
        yield "node --test", shutil.which("node") and any("node:test" in data.read(path) for path in tests)


def _python_candidates(root: Path) -> Iterator[tuple[str, object]]:
    tests = _python_tests(root)
    if not tests:
        return
    interpreters = pythons.interpreters(root)
    start = "PYTHONPATH=src " * _is_not_installed(root, [name for name, _ in interpreters])
    for name, sites in interpreters:
        yield f"{start}{name} -m pytest", any((site / "pytest").is_dir() for site in sites)
    if not (root / ".venv").exists():
        locked = 'name = "pytest"' in data.read(root / "uv.lock")
        yield f"uv run --frozen{_uv_test_tools(root)} pytest", locked and shutil.which("uv")
    texts = [data.read(path) for path in tests[:20]]
    folder = tests[0].relative_to(root).parts[0]
    from_root = tests[0].parent == root or (root / folder / "__init__.py").exists()
    plain = interpreters and (folder.isidentifier() or from_root) and interpreters[0][0]
    unittest = f"{start}{plain} -m unittest" + f" discover -s {folder}" * (not from_root)
    # A pytest that belongs to another Python lacks the project's packages.
    needs_no_more = all("TestCase" in text and "pytest" not in text for text in texts)
    yield unittest, plain and needs_no_more and all(path.name.startswith("test") for path in tests)
    yield f"{start}pytest", shutil.which("pytest")
    # tox installs from the network, unless it finds its environment made.
    yield "tox -e py", (root / ".tox/py").is_dir() and shutil.which("tox")
    yield unittest, plain and any("unittest" in text for text in texts)


def _is_not_installed(root: Path, interpreters: list[str]) -> bool:
    """Whether the project keeps its packages under `src`, where no import would find them."""
    if "PYTHONPATH" in os.environ or not any(root.glob("src/*/__init__.py")):
        return False
    is_configured = any("pythonpath" in data.read(root / name) for name in _PYTEST_SETTINGS)
    programs = [root / name if "/" in name else shutil.which(name) or name for name in interpreters]
    is_installed = pythons.editable_folders(programs, [root]) or pythons.copied_folders(programs, [root])
    return not (is_configured or is_installed)


def _python_tests(root: Path) -> list[Path]:
    names = os.listdir(root)
    folders = [name for name in ("tests", "test", "testing") if name in names]
    if not (
        folders or any(name.endswith(".py") or name in ("pyproject.toml", "setup.cfg") for name in names)
    ):
        return []
    places = ["", *(f"{folder}/**/" for folder in folders), "[!.]*/tests/", "src/*/tests/", "[!.]*/"]
    found = (
        [path for name in ("test*.py", "*_test.py") for path in root.glob(place + name)] for place in places
    )
    return sorted(next(filter(None, found), []))
