"""Only `languages/` knows a language, a runner or their files."""

import ast
import re
from pathlib import Path

import pytest

import sayso
from sayso import languages

SOURCE = Path(sayso.__file__).parent
# The demo and the sandbox's self-test each write a small project of their own.
EXEMPT = ("languages/", "demo/", "checks/self_test.py")
# Every check is a shell command, whatever the project's language.
SHELL = languages.of("any.sh")
# These are also English words, or the names of things that belong to no language.
AMBIGUOUS = {"go", "make", "other", "node", "expect", "coverage", "target", "black", "vendor", "exec"}


def known_words():
    words = set()
    for language in set(languages.every()) - {SHELL}:
        words |= {language.name, *language.programs, *language.linters, *language.project_programs}
        words |= {*language.extensions, *(runner.name for runner in language.runners)}
        for names in ("manifests", "lock_files", "runner_settings", "package_folders", "caches", "litter"):
            words.update(name for name in getattr(language, names) if "*" not in name)
    return words - AMBIGUOUS


def as_a_word(word):
    start = "" if word.startswith(".") else r"(?<!\w)"
    return rf"{start}{re.escape(word)}(?![\w-])"


WORD = re.compile("|".join(map(as_a_word, known_words())))


def named(code):
    """What its imports and its strings name. A docstring may give an example."""
    tree = ast.parse(code)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    folders = {f"sayso.languages.{language.name}" for language in languages.every()}
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            found.update(WORD.findall(node.value))
            found.update({node.value} & {"go"})
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
                found.update({".".join(module.split(".")[:3])} & folders)
    return found


def test_nothing_outside_its_folder_names_a_language():
    found = set()
    for file in SOURCE.rglob("*.py"):
        path = file.relative_to(SOURCE)
        if not str(path).startswith(EXEMPT):
            found.update((str(path), word) for word in named(file.read_text()))
    assert found == set()


@pytest.mark.parametrize(
    "code",
    [
        'path.endswith(".rs")',
        'runner in ("go", "gone")',
        'folder / "node_modules"',
        'f"{prefix} -m pytest"',
        "from sayso.languages import rust",
        "from sayso.languages.python.syntax import File",
    ],
)
def test_each_way_of_naming_one_is_seen(code):
    assert named(code)
