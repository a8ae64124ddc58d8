import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import sayso
from sayso import config
from sayso.model.errors import SaysoError, UsageError

OLD = """\
# My machine
version: "0.9.0"
harnesses:
    - name: codex   # the usual one
      default: true
    - claude  # for reviews

routing:
  enabled: false  # not yet
  harnessArgs:    # deprecated
    # search is handy
    codex:
      - --search  # really
      - "#1"
    claude: [--max-turns, 5]

# How often
polling:
  intervalSeconds: 60
"""
NEW = """\
# My machine
version: "0.9.0"
harnesses:
    - name: codex   # the usual one
      args: ["--search", "#1"]
      default: true
    - {name: claude, args: ["--max-turns", "5"]}  # for reviews

routing:
  enabled: false  # not yet
  # deprecated
  # search is handy
  # really

# How often
polling:
  intervalSeconds: 60
"""


@pytest.fixture
def migrated(tmp_path):
    def migrate(text):
        path = tmp_path / "old.yaml"
        path.write_bytes(text.encode())
        result, once = sayso.migrate_config(path), path.read_bytes()
        assert sayso.migrate_config(path).backup is None
        assert path.read_bytes() == once
        return result, once.decode()

    return migrate


def load(text):
    return YAML(typ="safe").load(text)


@pytest.mark.parametrize(
    "saved", [str, lambda text: text.replace("\n", "\r"), lambda text: "\ufeff" + text.replace("\n", "\r\n")]
)
def test_arguments_move_and_every_comment_and_a_backup_stay(migrated, tmp_path, saved):
    result, text = migrated(saved(OLD))
    assert text == saved(NEW)
    assert (tmp_path / "old.yaml.bak").read_bytes() == saved(OLD).encode()
    assert result.moved == ["codex", "claude"]
    assert result.unused == ["version", "routing.enabled", "polling"]


@pytest.mark.parametrize(("own", "kept"), [("[--mine]", ["--mine"]), ("[]", []), ("", ["--old"])])
def test_existing_args_win(migrated, own, kept):
    _, text = migrated(
        f"harnesses:\n- name: codex\n  args: {own}\nrouting:\n  harnessArgs: {{codex: [--old]}}"
    )
    assert load(text) == {"harnesses": [{"name": "codex", "args": kept}]}


@pytest.mark.parametrize("declared", ["", "harnesses: [claude]\n"])
def test_a_harness_is_never_declared(migrated, declared):
    old = f"{declared}routing:\n  harnessArgs:\n    cursor: [--force]\n"
    result, text = migrated(old)
    assert (text, result.backup) == (old, None)
    assert "declare `cursor`" in result.notes[0]


@pytest.mark.parametrize(
    "block", ["oops", "[a, b]", "", "{codex: --search}", "\n    codex:\n      a: b", "|\n    x"]
)
def test_a_malformed_block_is_dropped_once(migrated, block):
    result, text = migrated(f"harnesses: [codex]\nrouting:\n  harnessArgs: {block}\nchecks: [make]\n")
    assert text == "harnesses: [codex]\nchecks: [make]\n"
    assert "dropped" in result.notes[0]


def test_an_earlier_backup_is_not_overwritten(migrated, tmp_path):
    (tmp_path / "old.yaml.bak").write_text("earlier")
    assert migrated(OLD)[0].backup.endswith("old.yaml.bak.1")
    assert (tmp_path / "old.yaml.bak").read_text() == "earlier"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("routing: [", UsageError),
        ("harnesses: [codex]\nrouting:\n  harnessArgs:\n    codex: &a [x]\nchecks: *a\n", SaysoError),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_left_as_it_is(migrated, tmp_path, text, error):
    with pytest.raises(error):
        migrated(text)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_the_command_finds_the_config_and_a_leftover_routing_block_only_warns(project):
    project.write(
        {"sayso.yaml": "harnesses: [codex]\nrouting: {enabled: true, harnessArgs: {codex: [-x]}}\n"}
    )
    done = project.sayso("migrate-config")
    assert done.returncode == 0
    assert "routing.enabled" in done.stdout
    assert "`routing` is not used" in config.load(project.root).warnings[0]


@given(
    st.dictionaries(
        st.sampled_from(["codex", "claude", "cursor"]), st.lists(st.text("ab #:,-'\"é"), max_size=3)
    ),
    st.sampled_from([None, 2]),
)
def test_any_arguments_arrive_unchanged(tmp_path_factory, arguments, indent):
    path = tmp_path_factory.mktemp("m") / "config.json"
    old = {"routing": {"harnessArgs": arguments}, "harnesses": ["codex", {"name": "claude"}]}
    path.write_text(json.dumps(old, indent=indent))
    sayso.migrate_config(path)
    new = load(path.read_text())
    for name, entry in zip(["codex", "claude"], new["harnesses"], strict=True):
        assert (entry.get("args", []) if isinstance(entry, dict) else []) == arguments.get(name, [])
    assert new.get("routing", {}).get("harnessArgs", {}).get("cursor") == arguments.get("cursor")
