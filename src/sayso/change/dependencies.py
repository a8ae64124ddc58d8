"""Whether a change asks for other packages."""

from collections.abc import Iterable
from posixpath import dirname, join

from sayso import languages
from sayso.change.diff import Diff
from sayso.languages import files
from sayso.languages.language import Language


def language_of(path: str) -> Language | None:
    """The language whose installed packages this file names or pins."""
    if files.is_in_a_sample(path):
        return None
    for language in languages.every():
        globs = (*language.requirement_files, *language.lock_files)
        if language.requirement_files and files.matches(path, globs):
            return language
    return None


def changed(diff: Diff, paths: Iterable[str]) -> list[str]:
    """The lock files among `paths`, and the manifests whose requirements differ."""
    found = []
    for path in paths:
        if language := language_of(path):
            old, new = diff.texts(path)
            if files.is_lock_file(path):
                differs = old.split() != new.split()
            else:
                was, now = language.requirements(path, old), language.requirements(path, new)
                differs = set(was or ()) != set(now or ())
            if differs:
                found.append(path)
    return found


def only_tools_differ(diff: Diff, changed_files: Iterable[str]) -> bool:
    """Whether the packages that the code needs at run time are the same on both sides."""
    for path in changed_files:
        language = language_of(path)
        assert language
        if files.is_lock_file(path):
            if not _pins_only_tools(diff, path, language):
                return False
            continue
        was, now = (set(language.runtime_requirements(path, text)) for text in diff.texts(path))
        if was != now:
            return False
    return True


def _pins_only_tools(diff: Diff, lock_file: str, language: Language) -> bool:
    """So it is where the manifests beside it ask for nothing at run time."""
    beside = [join(dirname(lock_file), name) for name in language.manifests]
    manifests = {path: text for path in beside if (text := diff.new.text(path))}
    if not manifests or "workspace" in "".join(manifests.values()):
        return False  # other folders' manifests may share it
    return not any(language.runtime_requirements(path, text) for path, text in manifests.items())
