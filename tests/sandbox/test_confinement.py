import os
import socket
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest

import sayso
from sayso import sandbox
from sayso.checks.executor import CheckExecutor
from sayso.git.snapshot import snapshots
from sayso.model.config import Config, Grants
from sayso.sandbox import Cell, bubblewrap, seatbelt
from sayso.sandbox.cell import Confinement
from tests.support.confinement import confine
from tests.support.project import report


@pytest.fixture(params=["bubblewrap", "old bubblewrap"])
def confined(request, project, monkeypatch):
    confine(request.param, project.folder, monkeypatch)
    project.commit({"a.txt": "a\n", ".gitignore": "data/\n"})
    return project


def run(project, command, **grants):
    executor = CheckExecutor(
        project.repo, Config(sandbox=Grants(**grants)), agent_sandboxed=True, owner="test", stop=lambda: False
    )
    return executor.run(command, snapshots.take(project.repo).tree, log=project.folder / "log", timeout=60)


def connect(address, family="AF_INET"):
    script = f"import socket; a = {address!r}; print(a); socket.socket(socket.{family}).connect(a)"
    return f'{sys.executable} -c "{script}"'


def test_a_check_writes_its_own_tree_and_nothing_of_the_users(confined):
    confined.write({"data/kept": "mine\n"})
    assert (
        run(confined, 'echo x | tee a.txt data/kept data/new "$TMPDIR/t" /tmp/sayso-test-own').exit_code == 0
    )
    run(confined, f"touch {confined.folder}/outside {confined.root}/.git/hook; git branch made")
    assert (confined.read("a.txt"), confined.read("data/kept"), os.listdir("data")) == (
        "a\n",
        "mine\n",
        ["kept"],
    )
    assert not any(
        map(os.path.exists, ("../outside", ".git/hook", ".git/refs/heads/made", "/tmp/sayso-test-own"))
    )


def test_a_check_reads_git_but_no_record_key_or_login(confined, private_home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy-key-1234")
    (private_home / ".codex").mkdir()
    (private_home / ".codex/auth.json").write_text("dummy")
    assert run(confined, "git describe --always && git diff --exit-code").exit_code == 0
    reads = f'printf %s "$OPENAI_API_KEY"; cat ~/.codex/auth.json; ls {confined.repo.home}'
    assert run(confined, f'test -z "$({reads})"').exit_code == 0
    assert 'env: ["OPENAI_API_KEY"]' in run(confined, ': "${OPENAI_API_KEY:?}"').stopped
    assert run(confined, ': "${OPENAI_API_KEY:?}"', env=["OPENAI_API_KEY"]).exit_code == 0


PERSONAL = (".env", ".bashrc", ".zshenv", ".zsh_history")


def test_a_check_reads_no_start_up_file_history_or_home_env(confined, private_home):
    for name in (*PERSONAL, "notes"):
        (private_home / name).write_text(f"from {name}\n")
    ran = run(confined, f"cd {private_home}; cat notes {' '.join(PERSONAL)}")
    assert ran.tail == "from notes\n"


def test_seatbelt_denies_a_check_the_same_files(project, private_home, monkeypatch):
    profiles = []

    def wrap(cell, command):
        profiles.append(seatbelt.profile(cell, []))
        return nullcontext(command)

    monkeypatch.setattr(sandbox, "available", lambda: Confinement("seatbelt", wrap))
    project.commit({"a.txt": "a\n"})
    for name in PERSONAL:
        (private_home / name).touch()
    run(project, "true")
    text, paths = profiles[-1]
    for name in PERSONAL:
        assert (
            f'(deny file-read* file-write* (subpath (param "P{paths.index(private_home / name)}")))' in text
        )


def test_a_host_port_is_out_of_reach_until_granted_and_its_own_loopback_works(confined):
    own = (
        "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"
    )
    assert run(confined, f'{sys.executable} -c "{own}"').exit_code == 0
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert f"ports: [{port}]" in run(confined, connect(("127.0.0.1", port))).stopped
        assert run(confined, connect(("127.0.0.1", port)), ports=[port]).exit_code == 0
    assert run(confined, connect(("127.0.0.1", port))).stopped is None  # with nothing there, it simply fails


def test_a_host_socket_is_out_of_reach_until_granted(confined):
    with tempfile.TemporaryDirectory() as folder:
        path = f"{os.path.realpath(folder)}/s"
        with socket.create_server(path, family=socket.AF_UNIX):
            assert f'sockets: ["{path}"]' in run(confined, connect(path, "AF_UNIX")).stopped
            assert run(confined, connect(path, "AF_UNIX"), sockets=[path]).exit_code == 0


def test_a_check_that_is_stopped_on_both_trees_is_an_error_that_gives_the_line_to_add(confined):
    confined.agent(("echo b >> a.txt", report("a.txt")))
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:  # /tmp is the check's own
        task = f"Verify: touch {folder}/made && grep b a.txt"
        record = sayso.run(message=task)
        assert record.verdict == "error" and f'sandbox: {{write: ["{folder}"]}}' in record.error
        sayso.undo(record.id)
        confined.configure(sandbox={"write": [folder]})
        assert sayso.run(message=task).verdict == "proven"


@pytest.mark.parametrize(
    ("check", "cause"), [("no-such-runner -q", "not on PATH"), ("test 'open", "cannot start")]
)
def test_a_check_that_cannot_start_is_found_before_the_agent_is_paid(project, check, cause):
    project.agent(report())
    record = sayso.run(message="Work", checks=[check])
    assert (record.verdict, project.calls()) == ("error", []) and cause in record.error


def test_with_no_sandbox_checks_run_plainly_and_the_record_says_so(project, monkeypatch):
    confine("none", project.folder, monkeypatch)
    project.agent(("touch made", report("made")))
    record = sayso.run(message="Verify: test -f made")
    assert record.verdict == "proven" and "unconfined" in [finding.code for finding in record.findings]


def test_codex_confines_the_checks_where_bubblewrap_cannot(project, real_agents, monkeypatch):
    monkeypatch.setattr("sayso.sandbox.bubblewrap.find", lambda: None)
    project.commit({"a.txt": "a\n"})
    assert sayso.sandbox.available().name == "codex sandbox"
    assert run(project, 'echo b > a.txt && touch "$TMPDIR/t" && git status').exit_code == 0
    assert run(project, f"touch {project.root}/outside").exit_code == 1
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert run(project, connect(server.getsockname())).exit_code == 1


def test_the_seatbelt_profile_takes_paths_as_parameters_only(tmp_path):
    tree = tmp_path / 'a") (allow default'
    cell = Cell(tree, tree, tree, tmp_path / "t", Grants(), [], [tree / ".git"], [tmp_path / "key"], [], [])
    profile, paths = seatbelt.profile(cell, [])
    assert str(tmp_path) not in profile and paths[0] == tree and "(deny default)" in profile
    assert profile.count("(param ") == len(paths) and profile.count("(") == profile.count(")")
    assert profile.index("(allow file-write* (subpath") < profile.index("(deny file-write* (subpath")


def test_the_seatbelt_profile_closes_the_hosts_ports_that_are_not_granted(tmp_path):
    table = """Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp46      0      0  *.6379                 *.*                    LISTEN
tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED
"""
    cell = Cell(tmp_path, tmp_path, tmp_path, tmp_path, Grants(ports=[5432]), [], [], [], [], [])
    profile = seatbelt.profile(cell, seatbelt.listening_ports(table))[0]
    closed = [line for line in profile.splitlines() if line.startswith("(deny network")]
    assert (
        closed == ['(deny network-outbound (remote ip "localhost:6379"))'] and 'remote ip "*' not in profile
    )


@pytest.fixture
def host_folder():
    """A check that names it sees it as the host has it, so its sockets need covering."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


def test_a_socket_in_another_users_private_folder_stops_no_check(confined, host_folder):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(path := str(host_folder / "s"))
        server.listen()
        if os.geteuid() == 0:  # only root sees into such a folder
            os.chown(host_folder, 65534, 65534)
        assert run(confined, f": {path}").exit_code == 0
        assert run(confined, connect(path, "AF_UNIX")).exit_code == 1


def test_sockets_that_keep_vanishing_stop_no_check(confined, host_folder, monkeypatch):
    find, servers = bubblewrap._host_sockets, []

    def listen():
        servers.append(socket.socket(socket.AF_UNIX))
        servers[-1].bind(path := str(host_folder / str(len(servers))))
        servers[-1].listen()
        return path

    def find_as_one_vanishes(*arguments):
        fleeting = listen()
        found = find(*arguments)
        os.unlink(fleeting)
        return found

    lasting = listen()
    monkeypatch.setattr(bubblewrap, "_host_sockets", find_as_one_vanishes)
    ran = run(confined, connect(lasting, "AF_UNIX"))
    for server in servers:
        server.close()
    assert "ConnectionRefusedError" in ran.tail
