"""The test side of files that are otherwise code: doctests, and the runners' sections of a manifest."""

from collections.abc import Sequence
from posixpath import basename

from sayso.languages import sections
from sayso.languages.reach import Joiner, Reach


def joiner(path: str, texts: Sequence[str]) -> Joiner | None:
    if path.endswith(".py") and any(">>> " in text for text in texts):
        return sections.inline_tests
    return {"pyproject.toml": _pyproject, "setup.cfg": _setup_cfg}.get(basename(path))


def _pyproject(path: str, code: str, tests: str, reach: Reach) -> str:
    runners = ("pytest", "tox", "coverage") if reach.runs_code else ()
    tools = [*runners, *sorted(reach.linters | (reach.tools & {"poe", "hatch"}))]
    return sections.with_toml_keys(path, code, tests, [("tool", name) for name in tools])


def _setup_cfg(_path: str, code: str, tests: str, reach: Reach) -> str:
    from configparser import Error, RawConfigParser
    from io import StringIO

    mine, theirs = RawConfigParser(strict=False), RawConfigParser(strict=False)
    try:
        mine.read_string(code)
        theirs.read_string(tests)
    except Error:
        return code
    joined = {name: dict(mine[name]) for name in mine.sections()}
    wanted = {name: dict(theirs[name]) for name in theirs.sections()}
    starts = ("tool:pytest", "tox:", "testenv", "coverage:", *reach.linters)
    if not sections.take(joined, wanted, [(name,) for name in joined | wanted if name.startswith(starts)]):
        return code
    mine.clear()
    mine.read_dict(joined)
    output = StringIO()
    mine.write(output)
    return output.getvalue()
