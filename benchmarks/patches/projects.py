"""The projects: what each needs installed, where its tests are, and how to run them without sayso."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import cache


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    ran: int
    failed: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Project:
    """A project whose tests run under pytest."""

    name: str
    repo: str
    requirements: str
    source: str
    """The folder of its code."""
    test_file: str
    """A pattern for the whole path of a file that holds tests."""
    runner: str = "python -m pytest -q"
    generated: dict[str, str] = field(default_factory=dict)
    """Files that a checkout needs and the download lacks."""
    releases: tuple[str, ...] = ()
    """Newest first. Where there are any, cases start from one of them instead of from a commit."""

    def programs(self) -> Path:
        return cache.programs(self.name, self.requirements)

    def variables(self) -> dict[str, str]:
        """`python` is the project's own, so that no command needs a path of one machine."""
        path = os.pathsep.join([str(self.programs()), os.environ["PATH"]])
        return {**os.environ, "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}

    def release(self, version: str) -> Path:
        return cache.release(self.name, version, self.programs())

    def write_tree(self, base: str, target: Path) -> None:
        if base in self.releases:
            subprocess.run(["cp", "-R", self.release(base), target], check=True)
        else:
            cache.export(self.repo, base, target)
        for path, text in self.generated.items():
            (target / path).write_text(text)

    def tests_among(self, paths: Iterable[str]) -> list[str]:
        return sorted(path for path in paths if re.fullmatch(self.test_file, path))

    def command(self, tests: list[str], deselected: Iterable[str] = ()) -> str:
        return f"{self.runner} {shlex.join([*tests, *(f'--deselect={test}' for test in deselected)])}"

    def shell(self, command: str, tree: Path, cpu_seconds: int = 300) -> subprocess.CompletedProcess[str]:
        """The limit is on CPU time, so that a busy machine gets the same result."""
        return subprocess.run(
            f"ulimit -t {cpu_seconds}; {command}",
            shell=True,
            cwd=tree,
            env=self.variables(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,  # as sayso runs a check: with no terminal
        )

    def run(self, tests: list[str], tree: Path, cpu_seconds: int) -> Outcome:
        flags = "--tb=no -rfE --continue-on-collection-errors"
        return self.outcome(self.shell(f"{self.command(tests)} {flags}", tree, cpu_seconds))

    def is_test(self, failure: str) -> bool:
        """As opposed to a file that did not load, or a class that could not be set up."""
        return "::" in failure

    def outcome(self, done: subprocess.CompletedProcess[str]) -> Outcome:
        summary = done.stdout.strip().rpartition("\n")[2]
        ran = sum(map(int, re.findall(r"(\d+) (?:passed|failed)", summary)))
        failed = re.findall(r"^(?:FAILED|ERROR) (.+?)(?: - .*)?$", done.stdout, re.MULTILINE)
        return Outcome(done.returncode, ran, frozenset(failed))


class Django(Project):
    """Its runner takes dotted names, and cannot leave single tests out."""

    def command(self, tests: list[str], deselected: Iterable[str] = ()) -> str:
        modules = [test.removeprefix("tests/").removesuffix(".py").replace("/", ".") for test in tests]
        return f"{self.runner} {shlex.join(modules)}"

    def run(self, tests: list[str], tree: Path, cpu_seconds: int) -> Outcome:
        return self.outcome(self.shell(self.command(tests), tree, cpu_seconds))

    def is_test(self, failure: str) -> bool:
        return failure.startswith("test") and "_FailedTest" not in failure

    def outcome(self, done: subprocess.CompletedProcess[str]) -> Outcome:
        ran = sum(map(int, re.findall(r"^Ran (\d+) tests? in", done.stdout, re.MULTILINE)))
        failed = re.findall(r"^(?:FAIL|ERROR): (\S+ \(\S+\))", done.stdout, re.MULTILINE)
        return Outcome(done.returncode, ran, frozenset(failed))


DJANGO = Django(
    name="django",
    repo="django/django",
    requirements="asgiref==3.7.2 sqlparse==0.4.4 pytz==2023.3 tzdata==2023.3 jinja2==3.1.2 wheel==0.41.2",
    source="django/",
    test_file=r"tests/(?!gis_tests|postgres_tests)\w+/(\w+/)*test\w*\.py",
    runner="PYTHONPATH=$PWD python tests/runtests.py --parallel 1",
    generated={".gitignore": "__pycache__\n*.pyc\n"},
    releases=("4.2", "4.1", "4.0", "3.2", "3.1", "3.0", "2.2"),
)
PYTEST = Project(
    name="pytest",
    repo="pytest-dev/pytest",
    requirements="atomicwrites==1.4.1 attrs==23.1.0 exceptiongroup==1.1.3 importlib-metadata==4.13.0"
    " iniconfig==2.0.0 more-itertools==10.1.0 packaging==23.1 pluggy==0.13.1 py==1.11.0 six==1.16.0"
    " toml==0.10.2 tomli==2.0.1 wcwidth==0.2.6",
    source="src/",
    test_file=r"testing/((code/|io/|logging/)?test_\w+|\w+_test|python/\w+)\.py",
    runner="PYTHONPATH=$PWD/src python -m pytest -q",
    generated={"src/_pytest/_version.py": 'version = "7.0.0"\nversion_tuple = (7, 0, 0)\n'},
)
SPHINX = Project(
    name="sphinx",
    repo="sphinx-doc/sphinx",
    requirements="pytest==6.2.5 alabaster==0.7.12 babel==2.9.1 docutils==0.16 html5lib==1.1 imagesize==1.4.1"
    " importlib-metadata==4.13.0 jinja2==2.11.3 markupsafe==2.0.1 pygments==2.7.4 requests==2.31.0"
    " snowballstemmer==2.2.0 sphinxcontrib-applehelp==1.0.2 sphinxcontrib-devhelp==1.0.2"
    " sphinxcontrib-htmlhelp==2.0.0 sphinxcontrib-jsmath==1.0.1 sphinxcontrib-qthelp==1.0.3"
    " sphinxcontrib-serializinghtml==1.1.5",
    source="sphinx/",
    test_file=r"tests/test_(?!build_linkcheck)\w+\.py",  # those of linkcheck call public web sites
)
PROJECTS = {project.repo: project for project in (DJANGO, PYTEST, SPHINX)}
