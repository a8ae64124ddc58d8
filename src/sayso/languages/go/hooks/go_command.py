"""The arguments of `go test`, and the packages that they name."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from sayso_hooks.program import ask, source

_VALUED = {
    *("C", "asmflags", "bench", "benchtime", "blockprofile", "blockprofilerate", "buildmode", "compiler"),
    *("count", "covermode", "coverpkg", "coverprofile", "cpu", "cpuprofile", "exec", "fuzz", "fuzztime"),
    *("fuzzminimizetime", "gccgoflags", "gcflags", "installsuffix", "ldflags", "list", "memprofile", "mod"),
    *("memprofilerate", "modfile", "mutexprofile", "mutexprofilefraction", "o", "outputdir", "overlay", "p"),
    *("parallel", "pgo", "pkgdir", "run", "shuffle", "skip", "tags", "timeout", "toolexec", "trace", "vet"),
}
_SWITCHES = {
    *("a", "asan", "benchmem", "buildvcs", "c", "cover", "failfast", "fullpath", "h", "help", "i", "json"),
    *("linkshared", "modcacherw", "msan", "n", "race", "short", "trimpath", "v", "work", "x"),
}
_CHOOSE_FILES = ("tags", "mod", "modfile", "overlay", "race", "msan", "asan")
_LISTING = "{{.ImportPath}}\t{{.Dir}}\t{{.Name}}{{range .TestGoFiles}}\t{{.}}{{end}}"
_LISTING += "{{range .XTestGoFiles}}\t{{.}}{{end}}"
_FUNCTION = re.compile(r"^func +((?:Test|Example|Fuzz)\w*) *\(", re.MULTILINE)


class Package(NamedTuple):
    folder: str
    name: str
    files: list[str]  # its test files

    def functions(self) -> dict[str, tuple[str, int]]:
        """The file and line of each test."""
        return {
            match[1]: (path, number)
            for path in self.files
            for number, line in enumerate(source(path).split("\n"), 1)
            if (match := _FUNCTION.match(line))
        }


class Command:
    def __init__(self, go: str, words: list[str]) -> None:
        self.go = go
        self.flags: dict[str, str] = {}
        self.patterns: list[str] = []
        self.rest: list[str] = []  # for the test binary
        words, patterns_over = list(words), False
        while words:
            word = words.pop(0)
            name, equals, value = word.lstrip("-").partition("=")
            name = name[len("test.") :] if name.startswith("test.") else name
            if word in ("-args", "--args", "--") or (patterns_over and not word.startswith("-")):
                self.rest += [word, *words]
                break
            if not word.startswith("-"):
                self.patterns.append(word)
                continue
            patterns_over = bool(self.patterns)
            if name in _VALUED or name in _SWITCHES:
                self.flags[name] = value if equals else words.pop(0) if name in _VALUED and words else "true"
            else:  # the project's own flag, perhaps with a value
                patterns_over, valued = True, words and not equals and not words[0].startswith("-")
                self.rest += [word, words.pop(0)] if valued else [word]

    def has(self, flag: str) -> bool:
        return self.flags.get(flag, "false") != "false"

    def argv(self, patterns: list[str], **changes: str) -> list[str]:
        flags = (f"-{name}={value}" for name, value in {**self.flags, **changes}.items())
        return [self.go, "test", *flags, *patterns, *self.rest]

    def file_flags(self) -> list[str]:
        """Those that decide which files are compiled."""
        return [f"-{name}={self.flags[name]}" for name in _CHOOSE_FILES if name in self.flags]

    def packages(self) -> dict[str, Package]:
        flags = self.file_flags()
        listing = ask([self.go, "list", "-e", "-find", *flags, "-f", _LISTING, *self.patterns])
        rows = (line.split("\t") for line in listing.splitlines())
        return {
            row[0]: Package(row[1], row[2], [os.path.join(row[1], name) for name in row[3:]])
            for row in rows
            if len(row) >= 3
        }
