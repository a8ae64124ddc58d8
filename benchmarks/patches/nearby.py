"""Which test files a case's check runs. Only the patch and the tree before it are read."""

import re
from functools import cache
from pathlib import Path

from .data import Patch, changed_paths
from .projects import PROJECTS

MOST_SOURCE_FILES = 2


def nearby_tests(patch: Patch, tree: Path) -> list[str]:
    """The test files that the patch changes, and the nearest to each of its first source files."""
    project = patch.project
    candidates = files_of_tests(tree, project.repo)
    sources = []
    for path in changed_paths(patch.diff):
        is_code = path.startswith(project.source) and path.endswith(".py") and path not in candidates
        if is_code and (tree / path).exists():
            sources.append(path)
    chosen = set(patch.own_tests)
    for source in sources[:MOST_SOURCE_FILES]:
        chosen.add(nearest(source, candidates, tree))
    return sorted(chosen)


@cache
def files_of_tests(tree: Path, repo: str) -> list[str]:
    return PROJECTS[repo].tests_among(str(file.relative_to(tree)) for file in tree.glob("test*/**/*.py"))


def nearest(source: str, candidates: list[str], tree: Path) -> str:
    """The test file whose path is most like the source's; of equals, the one that uses most of its names."""
    folders, name = words(str(Path(source).parent)), words(Path(source).stem)
    likeness = {}
    for test in candidates:
        likeness[test] = len(words(test) & folders) + 2 * len(words(test) & name)
    best = max(likeness.values())
    defined = set(re.findall(r"^\s*(?:def|class) (\w+)", (tree / source).read_text(), re.MULTILINE))

    def names_used(test: str) -> int:
        return len(defined & set(re.findall(r"\w+", (tree / test).read_text())))

    return max((test for test in candidates if likeness[test] == best), key=names_used)


@cache
def words(path: str) -> set[str]:
    """Cut short, so that `query` matches `queries`."""
    return {word[:4] for word in re.findall(r"[a-z]+", path)} - {"test", "py", "init"}
