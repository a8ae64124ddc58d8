import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.project import Project
from tests.support.tools import NODE_MODULES

pytest_plugins = ["tests.support.loop", "tests.support.real_agents", "tests.support.postgres"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Toolchains that find themselves through the real home.
for variable, folder in (("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")):
    if (Path.home() / folder).is_dir():
        os.environ.setdefault(variable, str(Path.home() / folder))
os.environ["PATH"] = os.pathsep.join(
    [str(Path(sys.executable).parent), str(NODE_MODULES / ".bin"), os.environ["PATH"]]
)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as for users, stale bytecode is possible
# A shell's background job ignores Ctrl-C, and so would each sayso that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def quick_pytest():
    """The plugins beside sayso would double the cost of each pytest that a test starts: name one with `-p`.

    A fixture, so that xdist's workers have loaded their own plugins by then.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        yield


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's config, state, logins or git identity."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    monkeypatch.setenv("HOME", str(home))
    for name in list(os.environ):
        if name.startswith(
            ("SAYSO_", "XDG_", "CODEX_", "CLAUDE", "ANTHROPIC_", "OPENAI_", "GH_", "GITHUB_", "TMUX")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / ".config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository on `main`, which is also the current folder."""
    made = Project(tmp_path)
    monkeypatch.chdir(made.root)
    return made


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    result = yield
    if result.skipped and os.environ.get("CI") and not hasattr(result, "wasxfail"):
        result.outcome, result.longrepr = "failed", f"a skip is a failure in CI: {result.longrepr[-1]}"
    return result
