"""Placeholders must load under the real compilers, and fail when used."""

import os
import subprocess
import sys
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.change import commands, placeholders
from sayso.languages import parse
from sayso.languages.make import makefiles
from sayso.languages.syntax import nodes
from tests.support.tools import need


class Files(dict):
    """A tree held in memory."""

    def text(self, path):
        return self.get(path)

    def grep(self, text):
        return [path for path, content in self.items() if text in content]


def files(contents):
    return Files({path: dedent(text).lstrip("\n") for path, text in contents.items()})


def plant(folder, old, new, wanted=()):
    old, new = files(old), files(new)
    pairs = {path: (parse(path, old.get(path)), parse(path, new.get(path))) for path in {*old, *new}}
    for path, text in (old | placeholders.planted(pairs, set(wanted))).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def output(folder, *argv):
    done = subprocess.run(
        argv, cwd=folder, capture_output=True, text=True, env=os.environ | {"GO111MODULE": "off"}
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "use"),
    [
        (
            "m.mjs",
            "export const a = 1; const b = 2;",
            "export const a = 1; export function b() {}",
            "import {a, b} from",
        ),
        (
            "m.cjs",
            "module.exports = {a: 1};",
            "function b() {}\nmodule.exports = {a: 1, b};",
            "import m from",
        ),
    ],
)
def test_a_javascript_placeholder_loads_and_fails_when_called(tmp_path, name, old, new, use):
    plant(tmp_path, {name: old}, {name: new})
    script = f"{use} './{name}'; const all = typeof m == 'object' ? m : {{a, b}};"
    script += "console.log('a is', all.a); all.b()"
    printed = output(tmp_path, need("node"), "--input-type=module", "-e", script)
    assert "a is 1" in printed
    assert "Error: sayso placeholder: b" in printed


def test_go_placeholders_follow_new_signatures_types_and_imports(tmp_path):
    old = """
        package m
        import "strings"
        type Box struct{ Name string }
        const (A = iota; B)
        func Up(s string) string { return strings.ToUpper(s) }
        func Shout(s string) string { return Up(s) + "!" }
        func Kept() int { return 1 }
    """
    new = """
        package m
        import ("io"; "fmt")
        type Box struct{ Name string; Out io.Writer }
        const (A = iota; B; C)
        func Up(s string, n int) string { return fmt.Sprint(s, n) }
        func Shout(s string) string { return Up(s, 1) + "!" }
        func Kept() int { return 2 }
    """
    extra = 'package m\nimport "time"\nfunc (b *Box) Age() time.Duration { return time.Second }\n'
    plant(tmp_path, {"m.go": old}, {"m.go": new, "extra.go": extra})
    (tmp_path / "use.go").write_text('package m\nfunc use() { Up("", C); (&Box{Out: nil}).Age() }\n')
    assert output(tmp_path, need("go"), "build", ".") == ""
    planted = (tmp_path / "m.go").read_text()
    assert (
        'panic("sayso placeholder: Up")' in planted
        and 'panic("sayso placeholder: a caller of one")' in planted
    )
    assert (
        "return 1" in planted
        and '_ "strings"' in planted
        and 'import "io"' in planted
        and "fmt" not in planted
    )
    assert planted.count("iota") == 1


def test_rust_placeholders_compile_and_panic(tmp_path):
    old = """
        pub enum Kind { A }
        pub fn name(k: Kind) -> u8 { match k { Kind::A => 1 } }
        pub fn kept() -> u8 { 1 }
        fn main() { println!("kept {}", kept() * name(Kind::A)); let _ = Kind::B; Pair::new(); }
    """
    new = """
        mod pair;
        pub use pair::{Pair, other as renamed};
        pub enum Kind { A, B }
        pub fn name(k: Kind) -> u8 { match k { Kind::A => 1, Kind::B => 2 } }
        pub fn kept() -> u8 { 2 }
        fn main() { println!("kept {}", kept() * name(Kind::A)); let _ = Kind::B; Pair::new(); }
    """
    pair = """
        use std::fmt;
        #[derive(Debug)]
        pub struct Pair(u8);
        impl Pair { pub fn new() -> Self { Pair(1) } }
        impl fmt::Display for Pair { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "x") } }
        pub fn other() -> impl Iterator<Item = u8> { 0..2 }
    """
    plant(tmp_path, {"main.rs": old}, {"main.rs": new, "pair.rs": pair})
    assert "error" not in output(tmp_path, need("rustc"), "--edition=2021", "-Awarnings", "main.rs")
    printed = output(tmp_path, "./main")
    assert "kept 1" in printed
    assert "sayso placeholder: new" in printed


PIECES = [
    "def ",
    "fn ",
    "func ",
    "test(",
    "f",
    "(",
    ")",
    "{",
    "}",
    "\n",
    "\t",
    " ",
    '"é"',
    "'",
    "#[test]",
    ":",
    "=",
    "$(",
    "make ",
]
PIECES += [
    "#[cfg(test)]",
    "mod t",
    "import ",
    "use ",
    "export ",
    "sh ",
    "-c ",
    "npm ",
    "&&",
    "\udc80",
    "\r\n",
    "a.sh",
    "-",
    "1",
]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(*[st.lists(st.sampled_from(PIECES), max_size=25).map("".join)] * 2)
def test_any_text_can_be_read_as_source_a_command_or_a_make_file(one, other):
    commands.reach(one, files({"a.sh": other, "Makefile": other, "package.json": other}))
    makefiles.blocks(one)
    for path in ("a.py", "a.ts", "a.go", "a.rs"):
        old, new = parse(path, one), parse(path, other)
        assert nodes.same(old.root, old.with_text(old.text).root)
        assert old.with_tests_of(old) == old.text
        assert all(test.name for test in old.tests)
        placeholders.planted({path: (old, new)}, new.names)


def test_a_python_placeholder_lets_a_module_load_through_its_helpers(tmp_path):
    plant(tmp_path, {"m.py": ""}, {"m.py": "class Unit: ...\n"}, ["Unit"])
    (tmp_path / "cases.py").write_text("import m\ndef make():\n    return m.Unit('m')\nALL = [make()]\n")
    said = output(tmp_path, sys.executable, "-c", "import cases; print('loaded', flush=True); cases.make()")
    assert said.startswith("loaded")
    assert "sayso placeholder: Unit" in said
