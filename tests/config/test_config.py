import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sayso
from sayso import config
from sayso.config import document
from sayso.model.errors import UsageError

GRANTING = """checks: [make test]
sandbox: {network: true}
notify: ["json://localhost"]
harnesses:
  - {name: mine, command: [sh, x], default: true}
  - {name: codex, args: [--x], defaultModel: m}
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("checks: []\n\nprotcet: [a]\n", ":3: protcet: unknown key; did you mean `protect`?"),
        ("Checks: [a]\n", ":1: Checks: unknown key; did you mean `checks`?"),
        ("# c\nchecks: pytest\n", ":2: checks: expected a list"),
        ("sandbox:\n  network: true\n  ports:\n    - 1\n    - web\n", ":5: sandbox.ports[1]: expected `int`"),
        ("harnesses:\n  - codex\n  - name: codex\n", ":3: harnesses[1]: `codex` is declared twice"),
        ("harnesses:\n  - name: a\n    modle: x\n", ":3: harnesses[0].modle: unknown key"),
        ("checks: [a]\nchecks: [b]\n", ":2: not valid YAML"),
        (
            "sandbox:\n\tnetwork: true\n",
            ":2: not valid YAML: found character '\\t' that cannot start any token; indent",
        ),
        (
            "build:\xa0a\nchecks: []\n",
            ":2: not valid YAML: mapping values are not allowed here; line 1 has a no-break",
        ),
        ("- a\n", ":1: expected `key: value`"),
    ],
)
def test_bad_config_names_the_file_key_and_line(project, text, message):
    project.write({"sayso.yaml": text})
    with pytest.raises(UsageError, match=re.escape(f"sayso.yaml{message}")):
        config.load(project.root)


def test_a_file_saved_on_windows_reads_the_same(project):
    project.write({"sayso.yaml": "\ufeff# Settings\r\n\r\nchecks:\r\n  - pytest -q\r\nprotect:\r\n"})
    assert config.load(project.root).config.checks == ["pytest -q"]


def test_utf16_is_refused_by_name(project):
    project.write({"sayso.yaml": "checks: [a]".encode("utf-16")})
    with pytest.raises(UsageError, match="save it as UTF-8"):
        config.load(project.root)


def test_the_repository_file_lies_over_the_users(project):
    project.configure(
        checks=["mine"], build="b", harnesses=[{"name": "codex", "default": True, "profile": "p"}]
    )
    project.write({"sayso.yaml": "checks: [ours]\nharnesses: [codex, {name: claude, default: true}]"})
    loaded = config.load(project.root).config
    assert (loaded.checks, loaded.build) == (["ours"], "b")
    assert [(each.name, each.default, each.profile) for each in loaded.harnesses] == [
        ("codex", False, "p"),
        ("claude", True, None),
    ]


def test_a_named_file_stands_alone_and_needs_no_trust(project, monkeypatch):
    project.write({"sayso.yaml": "build: ignored", "other.yaml": GRANTING})
    monkeypatch.setenv("SAYSO_CONFIG", "other.yaml")
    loaded = config.load(project.root)
    assert (loaded.config.build, loaded.config.sandbox.network, loaded.warnings) == (None, True, [])


def test_a_cloned_file_grants_nothing_until_that_content_is_trusted(project):
    def grants():
        loaded = config.load(project.root).config
        return [
            loaded.sandbox.network,
            *map(bool, (loaded.notify, loaded.harnesses[0].command, loaded.harnesses[1].args)),
        ]

    project.write({"sayso.yaml": GRANTING})
    assert not any(grants())
    assert config.load(project.root).config.checks == ["make test"]
    assert "sayso trust" in config.load(project.root).warnings[0]
    sayso.trust()
    project.write({"sayso.yaml": GRANTING.replace("make test", "make check")})
    assert all(grants())
    project.write({"sayso.yaml": GRANTING.replace("[sh, x]", "[sh, y]")})
    assert not any(grants())
    project.write({"sayso.yaml": "checks: ["})
    sayso.trust(revoke=True)  # whatever the file holds just then
    project.write({"sayso.yaml": GRANTING})
    assert not any(grants())


def test_init_writes_a_config_whose_examples_are_valid_and_replaces_nothing(project):
    assert all(sayso.init().values())
    examples = re.sub(r"(?m)^# (?=[a-z]+:|  )", "", project.read("sayso.yaml"))
    project.write({"sayso.yaml": examples})
    assert not any(sayso.init().values())
    assert config.load(project.root).config.protect == [".github/**"]


def test_the_example_task_edits_the_readme_that_the_project_has(project):
    project.write({"Readme.rst": "Hello\n"})
    sayso.init()
    task = project.read("tasks/example.md")
    assert "Target: `Readme.rst`" in task and "README.md" not in task


def read(folder, text):
    (folder / "sayso.yaml").write_text(text, newline="")
    return document.read(folder / "sayso.yaml", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "aliases"),
        ("a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)), "aliases"),
        ("checks: &a [*a]", "aliases"),
        ("checks:\n" + "- " * 20_000, "nested too deep"),
        ("#" * 200_000, "over the limit"),
    ],
    ids=["aliases of aliases", "a chain", "a loop", "deep", "long"],
)
def test_a_file_that_is_endless_once_read_is_refused_by_name(text, cause, tmp_path):
    with pytest.raises(UsageError, match=rf"sayso\.yaml.*{cause}"):
        read(tmp_path, text)


def test_ordinary_aliases_are_filled_in(tmp_path):
    assert read(tmp_path, "protect: &p [a]\nworktree: {copy: *p}")["worktree"] == {"copy": ["a"]}


PIECES = [
    "checks",
    "harnesses",
    "name",
    ": ",
    "\n",
    "  ",
    "- ",
    "? ",
    "&a ",
    "*a",
    "<<",
    "!!int ",
    "!!set ",
    *"[]{},'1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_a_config_or_a_refusal_and_line_ends_do_not_matter(tmp_path_factory, text):
    def outcome(source):
        try:
            return read(tmp_path_factory.getbasetemp(), source)
        except UsageError as error:
            assert "sayso.yaml" in str(error)
            return None

    assert outcome(text) == outcome("\ufeff" + text.replace("\n", "\r\n"))
