import pytest

from sayso import harnesses
from sayso.model.config import Config, HarnessConfig
from sayso.model.errors import UsageError

MINE = HarnessConfig(name="mine", command=["/bin/sh"], default_model="small")
CODEX = HarnessConfig(name="codex")
DEFAULT_CLAUDE = HarnessConfig(name="claude", default=True)


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return lambda *names: [(tmp_path / name).touch(0o755) for name in names]


def test_with_no_config_the_installed_agents_are_found(install):
    with pytest.raises(UsageError, match="no agent found on PATH"):
        harnesses.choose(Config())
    assert [each.ok for each in harnesses.diagnose(Config())] == [False]

    install("claude")
    assert harnesses.choose(Config(), prefer="codex").name == "claude"

    install("codex")
    assert harnesses.installed(Config()) == ["codex", "claude"]
    assert harnesses.choose(Config()).name == "codex"
    assert harnesses.choose(Config(), prefer="claude").name == "claude"
    assert harnesses.choose(Config(), "Claude", prefer="codex").name == "claude"


def test_the_default_is_the_marked_one_or_else_the_first(install):
    install("codex", "claude")

    assert harnesses.choose(Config(harnesses=[MINE, DEFAULT_CLAUDE])).name == "claude"
    assert harnesses.choose(Config(harnesses=[MINE, CODEX])).model == "small"
    assert harnesses.choose(Config(harnesses=[MINE, CODEX]), model="large").model == "large"


@pytest.mark.parametrize(
    ("declared", "choice", "message"),
    [
        ([], {"name": "gemini"}, "unknown harness 'gemini'. Choose one of codex, claude"),
        ([MINE], {"name": "codex"}, "unknown harness 'codex'. Choose one of mine"),
        ([CODEX, DEFAULT_CLAUDE], {}, "claude, which is not on PATH"),
        ([HarnessConfig(name="theirs"), CODEX], {}, "sayso trust"),
        ([MINE], {"profile": "deep"}, "a profile is a Codex setting"),
        ([MINE], {"timeout": 0}, "more than 0 seconds"),
        ([MINE], {"timeout": float("inf")}, "must be finite"),
    ],
)
def test_a_choice_that_cannot_run_blocks_and_never_falls_back(install, declared, choice, message):
    install("codex")

    with pytest.raises(UsageError, match=message):
        harnesses.choose(Config(harnesses=declared), **choice)


def test_doctor_gives_a_remedy_for_each_declared_harness_that_cannot_run(install):
    found = harnesses.diagnose(Config(harnesses=[MINE, CODEX, HarnessConfig(name="theirs")]))

    assert [(each.subject, each.ok, bool(each.remedy)) for each in found] == [
        ("mine", True, False),
        ("codex", False, True),
        ("theirs", False, True),
    ]
