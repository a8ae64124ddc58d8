"""What a check's command runs and reads, followed through scripts, `make` and `npm run`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from json import loads
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING, NamedTuple

from sayso.change import makefiles
from sayso.change.diff import Tree
from sayso.languages import is_source

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_SHELLS = {"sh", "bash", "dash", "zsh", "source", "."}
_INTERPRETERS = {"python", "node", "perl", "ruby", "tsx", "ts-node", "deno", "php", "lua", "tclsh", "bats"}
_INTERPRETERS |= {"java", "Rscript", "awk", "expect"}
_PACKAGE_MANAGERS = {"npm", "pnpm", "yarn", "bun"}
_WRAPPERS = {"env", "time", "timeout", "nice", "exec", "command", "npx", "xvfb-run", "uvx", "xargs"}
_TWO_WORD_WRAPPERS = {"uv", "poetry", "pipenv", "pdm", "hatch", "coverage", "pnpm", "npm", "bundle", "go"}
_READERS = {"grep", "egrep", "rg", "test", "[", "cat", "head", "tail", "wc", "ls", "jq", "yq", "find", "sed"}
_READERS |= {"diff", "cmp", "stat", "git", "sort"}
_IDLE = {"cd", "set", "echo", "printf", "true", "false", "exit", "export", "mkdir", "rm", "tr", "cut", ":"}
LINTERS = {"ruff", "mypy", "flake8", "pylint", "black", "isort", "pyright", "eslint", "prettier", "tsc"}
LINTERS |= {"gofmt", "vet", "fmt", "clippy", "shellcheck", "golangci-lint", "biome", "codespell"}
_RUNNERS = {"pytest", "unittest", "node", "jest", "vitest", "mocha", "go", "cargo"}
_DEEPEST = 5


class Execution(NamedTuple):
    path: str
    direct: bool  # the check itself starts it, as against a script of the check
    examined: bool  # something else looks at what it prints
    operated: bool  # it is given arguments


@dataclass
class Reach:
    executed: set[Execution] = field(default_factory=set)
    read: set[str] = field(default_factory=set)  # files and folders
    looped: set[str] = field(default_factory=set)  # the paths and globs of `for` loops
    tools: set[str] = field(default_factory=set)
    scripts: set[str] = field(default_factory=set)  # of package.json
    goals: dict[str, set[str]] = field(default_factory=dict)  # by make file
    make_parts: list[makefiles.Block] = field(default_factory=list)  # of all those files
    programs: dict[str, str] = field(default_factory=dict)  # inline code, and an ending for its language
    words: set[str] = field(default_factory=set)
    asked: dict[str, bool] = field(default_factory=dict)  # files, rules and scripts: whether each is there
    runs_code: bool = False  # as against only reading or linting files
    inverted: bool = False  # it may want a program to fail

    @property
    def is_only_a_runner(self) -> bool:
        return bool(self.tools) and self.tools <= _RUNNERS and len(self.executed) <= 1


def reach(command: str, tree: Tree) -> Reach:
    follower = _Follower(tree, Reach())
    follower.shell(command, ".", ".", 0)
    return follower.found


def only_reads(command: str) -> bool:
    """Whether, on any tree, it does no more than look at files."""
    found = reach(command, _NoFiles())
    return not (found.runs_code or found.tools)


class _NoFiles:
    def text(self, path: str) -> None:
        return None

    def grep(self, text: str) -> list[str]:
        return []


class _Place(NamedTuple):
    folder: str
    home: str  # the folder of the script being read
    depth: int
    examined: bool


class _Follower(NamedTuple):
    tree: Tree
    found: Reach

    def shell(self, script: str, folder: str, home: str, depth: int) -> None:
        from ast_grep_py import SgRoot

        if depth > _DEEPEST:
            return
        root = SgRoot(script.encode(errors="replace").decode(), "bash").root()
        self.found.inverted |= not depth and ("$?" in script or bool(root.find(kind="negated_command")))
        for test in root.find_all(kind="test_command"):
            self._read([*_leaves(test)], folder)
        for loop in root.find_all(kind="for_statement"):
            self.found.looped.update(join(folder, _word(each)) for each in loop.field_children("value"))
        for command in root.find_all(kind="command"):
            words = [
                _word(each) for each in [*command.field_children("name"), *command.field_children("argument")]
            ]
            self.found.words.update(words)
            if words[:1] == ["cd"] and words[1:] and "$" not in words[1]:
                folder = normpath(join(folder, words[1]))
            if words := _unwrapped(words):
                self.command(words, _Place(folder, home, depth, _is_examined(command)))

    def command(self, words: list[str], place: _Place) -> None:
        program, arguments = basename(words[0]), words[1:]
        family = program.rstrip("0123456789.") or program
        if "/" in words[0] and self._execute(words[0], arguments, place):
            self.found.runs_code = True
        elif family in _SHELLS or family in _INTERPRETERS:
            self._interpret(family, arguments, place)
        elif program in ("make", "gmake"):
            self._follow_make(arguments, place)
        elif program in _PACKAGE_MANAGERS:
            self._package_script(arguments, place)
        elif program in _READERS:
            self._read(arguments, place.folder)
        elif linters := LINTERS & {program, *(arguments[:1] if program in ("go", "cargo") else ())}:
            self.found.tools |= linters
        elif program not in _IDLE:
            self.found.tools.add(program)
            self.found.runs_code = True
            self._expect([each.partition("::")[0] for each in arguments], place.folder)

    def _read(self, arguments: list[str], folder: str) -> None:
        self.found.words.update(arguments)
        self.found.read.update(normpath(join(folder, each)) for each in arguments if each and each[0] != "-")

    def _expect(self, arguments: list[str], folder: str) -> None:
        paths = [normpath(join(folder, each)) for each in arguments if is_source(each)]
        self.found.asked |= {path: self.tree.text(path) is not None for path in paths}

    def _interpret(self, family: str, arguments: list[str], place: _Place) -> None:
        for index, argument in enumerate(arguments):
            rest = arguments[index + 1 :]
            if rest and family in _SHELLS and argument.startswith("-") and argument.endswith("c"):
                return self.shell(rest[0], place.folder, place.home, place.depth)
            if rest and family not in _SHELLS and argument in ("-c", "-e", "--eval", "-p"):
                self.found.programs[rest[0]] = ".py" if family == "python" else ".js"
                self.found.runs_code = True
                return self._read(rest[0].replace("'", '"').split('"')[1::2], place.folder)
            if (
                rest
                and argument == "-m"
                and not self._execute(f"{rest[0].replace('.', '/')}.py", rest[1:], place)
            ):
                return self.command(rest, place)
            if argument == "--test" or (
                not argument.startswith("-") and self._execute(argument, rest, place)
            ):
                self._expect(rest if argument == "--test" else [], place.folder)
                self.found.tools.update(["node"] if argument == "--test" else [])
                break
        self.found.runs_code = True
        return None

    def _execute(self, word: str, arguments: list[str], place: _Place) -> bool:
        """Follow a file of the tree, if the word names one."""
        name = word.rpartition(")")[2].lstrip('"/') if "$(" in word else word
        name = name.partition("/")[2] if name.startswith("$") else name
        paths = [normpath(join(start, name)) for start in dict.fromkeys([place.folder, place.home, "."])]
        for path in (each for each in paths if name and not each.startswith(("/", ".."))):
            if (text := self.tree.text(path)) is not None:
                self.found.asked[paths[0]] = True
                is_new = not any(each.path == path for each in self.found.executed)
                self.found.executed.add(Execution(path, place.depth == 0, place.examined, bool(arguments)))
                first = text[:200].partition("\n")[0]
                if is_new and (path.endswith("sh") or (first.startswith("#!") and "sh" in first)):
                    self.shell(text, place.folder, dirname(path), place.depth + 1)
                return True
        self.found.asked[paths[0]] = False
        return False

    def _follow_make(self, arguments: list[str], place: _Place) -> None:
        options = dict(pairwise(arguments))
        folder = normpath(join(place.folder, options.get("-C", ".")))
        taken = {options.get("-C"), options.get("-f")}
        goals = {a for a in arguments if a not in taken and a[:1] != "-" and "=" not in a and not a.isdigit()}
        paths = [
            normpath(join(folder, name)) for name in ([options["-f"]] if "-f" in options else makefiles.NAMES)
        ]
        path = next((each for each in paths if self.tree.text(each) is not None), paths[-1])
        parts = makefiles.blocks(self.tree.text(path) or "")
        more = [normpath(join(folder, name)) for name in makefiles.included(parts)]
        parts += [block for each in more for block in makefiles.blocks(self.tree.text(each) or "")]
        rules = makefiles.reached(parts, goals)
        self.found.make_parts += parts
        for each in (path, *more):
            self.found.goals.setdefault(each, set()).update(goals or (rules[0].targets if rules else ()))
        self.found.asked[f"make {folder} {sorted(goals)}"] = bool(rules)
        self.found.runs_code = True
        for rule in rules:
            self.shell(makefiles.expanded(rule.recipe, parts), folder, folder, place.depth + 1)

    def _package_script(self, arguments: list[str], place: _Place) -> None:
        scripts = {}
        with suppress(ValueError, TypeError, KeyError):
            scripts = dict(
                loads(self.tree.text(normpath(join(place.folder, "package.json"))) or "")["scripts"]
            )
        names = {"test" if each == "t" else each for each in arguments if each[:1] != "-"} - {
            "run",
            "run-script",
        }
        self.found.scripts.update(f"{when}{name}" for name in names for when in ("pre", "", "post"))
        bodies = [
            str(scripts[key]) for key in scripts if key.removeprefix("pre").removeprefix("post") in names
        ]
        is_there = bool(bodies) and "no test specified" not in bodies[0]  # what `npm init` writes
        self.found.asked |= {f"script {name}": is_there for name in names}
        self.found.runs_code |= not is_there
        for body in bodies:
            self.shell(body, place.folder, place.folder, place.depth + 1)


def _word(node: SgNode) -> str:
    text = node.text()
    return (
        text[1:-1].replace('\\"', '"') if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
    )


def _leaves(test: SgNode) -> Iterator[str]:
    return map(
        _word, test.find_all(any=[{"kind": kind} for kind in ("word", "string", "raw_string", "number")])
    )


def _unwrapped(words: list[str]) -> list[str]:
    """The command behind `env`, `timeout 5`, `uv run` and their like."""
    while words:
        program = basename(words[0])
        skipped = 2 * (
            program in _TWO_WORD_WRAPPERS and words[1:2] == ["exec" if "npm" in program else "run"]
        )
        if not (skipped := skipped or int(program in _WRAPPERS)):
            break
        words = words[skipped:]
        while words and (words[0][:1] in "-0123456789" or "=" in words[0]):
            words = words[1:]
        if words and is_source(words[0]):
            words = [f"./{words[0]}", *words[1:]]
    return words


def _is_examined(command: SgNode) -> bool:
    for outer in command.ancestors():
        if outer.kind() in ("command_substitution", "process_substitution"):
            return True
        later = outer.find_all(kind="command_name") if outer.kind() == "pipeline" else []
        if any(each.text() in ("grep", "diff", "cmp", "jq", "rg") for each in later):
            return True
        targets = outer.field_children("redirect") if outer.kind() == "redirected_statement" else []
        if any(each.text().startswith(">") and "/dev/null" not in each.text() for each in targets):
            return True
    return False
