"""The conditions of macOS, Ubuntu and containers, rebuilt wherever the tests run."""

import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

import sayso
from sayso import sandbox
from sayso.checks import denials, self_test
from sayso.harnesses.claude import sandbox as claude_sandbox
from sayso.languages.python import environments
from sayso.mcp import limits
from sayso.model.config import Grants
from sayso.sandbox import logins, remedies, seatbelt
from tests.sandbox.test_confinement import run
from tests.support.project import BROKEN, FIXED, report
from tests.support.tools import need

pytestmark = pytest.mark.usefixtures("project")
REFUSAL = "bwrap: setting up uid map: Permission denied"


@pytest.fixture
def stand_in(project, monkeypatch):
    """Puts a script first on PATH."""
    folder = project.folder / "stand-ins"
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def stand_in(name, script):
        project.write({folder / name: f"#!/bin/sh\n{script}\n"})
        (folder / name).chmod(0o755)

    return stand_in


@pytest.fixture
def leaky_seatbelt(stand_in):
    """It takes the arguments that sandbox-exec takes, and confines nothing."""
    stand_in("bwrap", "exit 1")
    stand_in("sandbox-exec", 'shift 2; while [ "${1#-D}" != "$1" ]; do shift; done; exec "$@"')


def test_doctor_proves_the_sandbox_and_leaves_nothing_behind(private_home):
    named, tried = self_test.diagnose(Grants())
    assert named.ok and tried.ok, tried.detail
    assert not list(private_home.glob(".cache/sayso/*/*"))


def test_doctor_finds_out_a_sandbox_that_confines_nothing(leaky_seatbelt):
    named, tried = self_test.diagnose(Grants())
    assert (named.detail, tried.ok) == ("seatbelt", False)
    assert (
        tried.detail == "a check wrote outside its tree; read sayso's records; reached a port of this machine"
    )


def test_doctor_names_what_a_sandbox_hinders(stand_in):
    stand_in("mktemp", "exit 1")
    assert "could not use temp files and git" in self_test.diagnose(Grants())[1].detail


def test_a_profile_that_macos_refuses_is_named_with_a_way_on(stand_in, project, monkeypatch):
    stand_in("sandbox-exec", 'case "$2" in *"deny default"*) echo "unbound variable: x" >&2; exit 65;; esac')
    stand_in("codex", "exit 1")
    monkeypatch.setattr(sandbox.bubblewrap, "find", lambda: None)
    monkeypatch.setattr(sandbox.bubblewrap, "fault", lambda: None)
    (found,) = self_test.diagnose(Grants())
    assert (found.ok, found.detail) == (False, "unbound variable: x") and "unconfined: true" in found.remedy


def test_running_unconfined_takes_trust_is_recorded_and_is_never_an_agents_to_ask(project):
    project.commit({"sayso.yaml": "sandbox: {unconfined: true}\n"})
    project.write({"made": ""})

    def is_noted():
        return "unconfined" in [finding.code for finding in sayso.check(checks=["test -f made"]).findings]

    with pytest.warns(UserWarning, match="ignoring sandbox"):
        assert not is_noted()
    sayso.trust()
    assert is_noted()
    with pytest.raises(sayso.UsageError, match="unconfined"):
        limits.require_sandbox()


@pytest.mark.parametrize(("place", "line"), [("ubuntu", "apparmor_parser -r"), ("docker", "systempaths=")])
def test_a_refused_bubblewrap_is_shown_with_the_lines_that_mend_it(
    project, stand_in, monkeypatch, place, line
):
    stand_in("bwrap", f"echo '{REFUSAL}' >&2; exit 1")
    for other in ("codex", "sandbox-exec"):
        stand_in(other, "exit 1")
    project.write({"ubuntu": "1\n", place: "1\n"})
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(remedies, "_APPARMOR_SWITCH", project.root / "ubuntu")
    monkeypatch.setattr(remedies, "_CONTAINER_MARKS", [project.root / "docker"])
    found = sandbox.diagnose(Grants())
    assert (found.ok, found.detail) == (False, REFUSAL) and line in found.remedy
    with pytest.raises(sayso.SaysoError, match=f"{REFUSAL}.*{line}"):
        run(project, "true")


def test_a_container_that_refuses_a_new_proc_is_found_before_claude_is_paid(stand_in, monkeypatch):
    stand_in("bwrap", 'case "$*" in *--proc*) echo "Cannot mount proc" >&2; exit 1;; esac')
    stand_in("socat", "")
    monkeypatch.setattr(sys, "platform", "linux")
    assert claude_sandbox.fault() == "Cannot mount proc"


def test_a_check_has_here_documents_under_zsh_where_tmp_is_read_only(project, real_agents, monkeypatch):
    monkeypatch.setattr("sayso.sandbox.bubblewrap.find", lambda: None)
    project.commit({"say.zsh": "tr a-z A-Z <<EOF\nplums\nEOF\n"})
    assert "PLUMS" in run(project, f"{need('zsh')} -f say.zsh").tail


def test_a_long_temp_path_leaves_room_for_a_socket(project, monkeypatch):
    (long := project.folder / ("x" * 60)).mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    monkeypatch.setattr(tempfile, "tempdir", None)
    project.commit({"a": ""})
    bind = "import socket, tempfile; socket.socket(socket.AF_UNIX).bind(tempfile.mkdtemp() + '/server.sock')"
    assert run(project, f'{sys.executable} -c "{bind}"').exit_code == 0


def test_a_run_under_seatbelt_reads_nothing_of_proc(project, leaky_seatbelt):
    project.commit({"calc.py": BROKEN})
    project.agent((f"printf '{FIXED}' > calc.py", report("calc.py")))
    program = """
import sys, sayso

def refuse_proc(event, arguments):
    if event in ("open", "os.scandir", "os.listdir") and str(arguments[0]).startswith("/proc"):
        frame = sys._getframe()
        while frame and "psutil" not in frame.f_code.co_filename:  # which has its own way on macOS
            frame = frame.f_back
        assert frame, arguments

sys.addaudithook(refuse_proc)
print(sayso.run(message="Verify: grep + calc.py && echo $JAVA_TOOL_OPTIONS | grep IPv4Stack").verdict)
"""
    assert sayso.process.capture([sys.executable, "-c", program]).stdout == b"proven\n"


def test_the_hosts_ports_are_found_where_netstat_lists_nothing(monkeypatch):
    monkeypatch.setattr(seatbelt, "listening_ports", lambda table: set())
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert server.getsockname()[1] in seatbelt.host_ports()


@pytest.mark.parametrize(
    ("output", "grant"),
    [
        ("git: error: couldn't create cache file '/var/T/xcrun_db-a' (errno=Operation not permitted)", None),
        ("warning: unable to access '/home/me/.x': Operation not permitted", None),
        ("touch: /home/me/x: Operation not permitted", "write"),
        ("Error: getaddrinfo ENOTFOUND example.invalid", "network"),
        ("java.net.UnknownHostException: example.invalid", "network"),
    ],
)
def test_a_denial_names_its_grant_and_a_warning_is_none(output, grant):
    found = denials.denial(output, Grants(), [], mounts=False)
    assert f"sandbox: {{{grant}:" in found if grant else found is None


def test_a_macs_browsers_package_settings_and_user_site_are_known(project, private_home):
    support, site = (
        private_home / "Library/Application Support",
        "Library/Python/3.12/lib/python/site-packages",
    )
    pip = support / "pip/pip.conf"
    project.write({support / "Google/Chrome/Default/Cookies": "", private_home / site / "a.pth": ""})
    project.write({pip: "[global]\nindex-url = https://me:dummy@example.invalid/\n"})
    assert support / "Google/Chrome" in logins.personal([], [])
    assert "dummy" not in logins.stand_ins([], Grants(), Path("none"), project.folder)[pip].read_text()
    assert private_home / site in environments.sites("/usr/bin/python3")
