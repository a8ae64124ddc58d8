import json
import sys
import tomllib

import pytest

import sayso
from sayso.harnesses.codex.instructions import BEGIN, END
from sayso.harnesses.interactive import hooks
from sayso.model.errors import SaysoError


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "codex").mkdir()
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    return tmp_path / "codex"


def contents(*folders):
    return {path: path.read_bytes() for each in folders for path in each.iterdir() if path.is_file()}


def stop_commands(home):
    groups = json.loads((home / "hooks.json").read_text())["hooks"]["Stop"]
    return [hook["command"] for group in groups for hook in group["hooks"]]


def trusted(home):
    return tomllib.loads((home / "config.toml").read_text())["projects"]


def test_a_prepared_checkout_has_nothing_to_commit_and_a_second_run_changes_nothing(project, home):
    done = project.sayso("host", "prepare", ".", "--json")
    assert (done.returncode, done.json["instructions"]) == (0, str(project.root / "AGENTS.md"))
    assert project.read("AGENTS.md").startswith(BEGIN)
    assert stop_commands(home) == [f"{sys.executable} -P -m sayso hook stop"]
    assert trusted(home) == {str(project.root): {"trust_level": "trusted"}}
    assert project.git("status", "--short") == ""
    first = contents(home, project.root, project.root / ".git/info")
    sayso.host_prepare(project.root)
    assert contents(home, project.root, project.root / ".git/info") == first


@pytest.mark.parametrize("own", [b"Mine", b"\xef\xbb\xbfMine\r\n\r\n", b"caf\xe9\n"])
def test_the_override_file_takes_the_block_and_keeps_every_byte_of_its_own(project, home, own):
    project.write({"AGENTS.md": "Plain\n", "AGENTS.override.md": own})
    sayso.host_prepare(project.root)
    written = (project.root / "AGENTS.override.md").read_bytes()
    assert written.startswith(own)
    assert written.count(BEGIN.encode()) == 1
    assert project.read("AGENTS.md") == "Plain\n"


def test_an_old_block_is_replaced_where_it_stands(project, home):
    project.write({"AGENTS.md": f"Above\n<!-- sayso:begin -->\nstale\n{END}\nBelow\n"})
    sayso.host_prepare(project.root)
    text = project.read("AGENTS.md")
    assert text.startswith(f"Above\n{BEGIN}")
    assert text.endswith(f"{END}\nBelow\n")
    assert "stale" not in text


@pytest.mark.parametrize("tracked", ["AGENTS.md", "AGENTS.override.md"])
def test_a_tracked_file_is_left_alone_and_the_block_goes_to_codexs_home(project, home, tracked):
    project.commit({tracked: "The team's\n"})
    assert sayso.host_prepare(project.root).instructions == str(home / tracked)
    assert BEGIN in (home / tracked).read_text()
    assert project.git("status", "--short") == ""


def test_the_operators_global_instructions_are_not_silenced_by_a_new_override(project, home):
    project.commit({"AGENTS.override.md": "The team's\n"})
    (home / "AGENTS.md").write_text("Mine\n")
    assert sayso.host_prepare(project.root).instructions == str(home / "AGENTS.md")


def test_a_link_to_a_tracked_file_counts_as_tracked(project, home):
    project.commit({"CLAUDE.md": "The team's\n"})
    (project.root / "AGENTS.md").symlink_to("CLAUDE.md")
    sayso.host_prepare(project.root)
    assert project.read("CLAUDE.md") == "The team's\n"


@pytest.mark.parametrize("name", ["AGENTS.md", "AGENTS.override.md"])
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_that_leads_out_refuses_the_write(project, home, tmp_path, name, exists):
    if exists:
        (tmp_path / "outside").write_text("Mine")
    (project.root / name).symlink_to(tmp_path / "outside")
    before = contents(tmp_path)
    with pytest.raises(SaysoError, match="leads out"):
        sayso.host_prepare(project.root)
    assert contents(tmp_path) == before
    assert not (home / "config.toml").exists()


@pytest.mark.parametrize(
    "text", [BEGIN, END, f"{END}\n{BEGIN}", f"{BEGIN}\n{END}\n" * 2, f"<!-- sayso:begin\n{END}"]
)
def test_damaged_markers_refuse_the_write(project, home, text):
    project.write({"AGENTS.md": f"Mine\n{text}\nMore\n"})
    with pytest.raises(SaysoError, match=r"AGENTS.md:2: .* damaged"):
        sayso.host_prepare(project.root)
    assert project.read("AGENTS.md") == f"Mine\n{text}\nMore\n"


def test_a_file_that_gitignore_brings_back_is_not_written(project, home):
    project.commit({".gitignore": "!*.md\n"})
    with pytest.raises(SaysoError, match="be committed"):
        sayso.host_prepare(project.root)
    assert project.git("status", "--short") == ""


def test_our_hook_from_another_installation_is_replaced_and_the_operators_stay(project, home):
    theirs = ["notify-send done", "echo sayso hook stop", "/bin/not-sayso hook stop"]
    old = ["'/old place/python3' -P -m sayso hook stop", "/opt/bin/sayso hook stop"]
    groups = [[theirs[0], old[0]], [old[1]], theirs[1:]]
    stop = [{"hooks": [{"type": "command", "command": command} for command in group]} for group in groups]
    (home / "hooks.json").write_text(json.dumps({"hooks": {"Stop": stop, "SessionStart": []}}))
    sayso.host_prepare(project.root)
    assert stop_commands(home) == [theirs[0], f"{sys.executable} -P -m sayso hook stop", *theirs[1:]]
    assert "SessionStart" in (home / "hooks.json").read_text()
    hooks.set_hook(home / "hooks.json", "stop", present=False)
    assert stop_commands(home) == theirs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hooks.json", "{oops"),
        ("hooks.json", '{"hooks": []}'),
        ("config.toml", "["),
        ("config.toml", "projects = 1"),
    ],
)
def test_a_file_that_cannot_be_understood_stops_every_write(project, home, name, text):
    (home / name).write_text(text)
    with pytest.raises(SaysoError, match="nothing was written"):
        sayso.host_prepare(project.root)
    assert [path.name for path in home.glob("[!.]*")] == [name]
    assert (home / name).read_text() == text
    assert not (project.root / "AGENTS.md").exists()


@pytest.mark.parametrize(
    "text",
    [
        '# mine\r\nmodel = "x"  # why\r\n\r\n[projects."/a"]\r\ntrust_level = "untrusted"\r\n\r\n[tui]\r\n',
        'projects = { "/a" = { trust_level = "untrusted" } }  # mine\n',
        'projects."/a".trust_level = "untrusted"  # mine\nmodel = "x"\n',
        '[projects."/a"]  # mine\ntrust_level = "untrusted"\n[tui]\n[projects."/b"]\n',
    ],
)
def test_trust_is_added_beside_the_operators_entries(project, home, text):
    (home / "config.toml").write_bytes(text.encode())
    sayso.host_prepare(project.root)
    wanted = tomllib.loads(text)
    wanted["projects"][str(project.root)] = {"trust_level": "trusted"}
    assert tomllib.loads((home / "config.toml").read_text()) == wanted
    assert "# mine" in (home / "config.toml").read_text()


def test_a_folder_that_the_operator_distrusts_stays_so(project, home):
    (home / "config.toml").write_text(f'[projects."{project.root}"]\ntrust_level = "untrusted"\n')
    assert sayso.host_prepare(project.root).trust == "untrusted"
    assert trusted(home) == {str(project.root): {"trust_level": "untrusted"}}


def test_the_root_and_the_home_are_never_trusted(home, private_home, tmp_path):
    (tmp_path / "alias").symlink_to(private_home)
    for folder in ("/", "~", tmp_path / "alias"):
        with pytest.raises(SaysoError, match="never trusts"):
            sayso.host_prepare(folder)
    assert list(home.iterdir()) == []


def test_a_home_behind_a_linked_worktree_is_not_trusted(project, home, tmp_path, monkeypatch):
    project.commit()
    project.git("worktree", "add", "-q", tmp_path / "linked")
    monkeypatch.setenv("HOME", str(project.root))
    sayso.host_prepare(tmp_path / "linked")
    assert list(trusted(home)) == [str(tmp_path / "linked")]
    assert project.git("status", "--short", cwd=tmp_path / "linked") == ""


def test_codex_home_is_trimmed_and_expanded_and_its_login_stays_there(project, private_home, monkeypatch):
    (private_home / "elsewhere").mkdir()
    (private_home / "elsewhere/auth.json").write_text("the-login")
    monkeypatch.setenv("CODEX_HOME", "  ~/elsewhere ")
    assert sayso.host_prepare(project.root).config == str(private_home / "elsewhere/config.toml")
    files = [path for each in (private_home, project.root) for path in each.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"the-login" in path.read_bytes()] == ["auth.json"]
