"""The manual's examples, run or at least parsed by the code that they describe."""

import re
import shlex

import click
import pytest

import sayso
from sayso.cli.main import main
from sayso.cli.main import sayso as program
from sayso.config import document
from sayso.demo import stage
from sayso.parsing import markdown
from tests.support.project import report
from tests.support.tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language, *names):
    pages = [page for page in PAGES if not names or page.stem in names]
    fences = (line.fence for page in pages for line in markdown.lines(page.read_text(encoding="utf-8")))
    return [fence.content for fence in fences if fence and fence.info == language]


def commands(*names):
    lines = (line for block in blocks("sh", *names) for line in block.replace("\\\n", " ").split("\n"))
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("sayso ")]


@pytest.fixture
def calc(project):
    (task,) = blocks("markdown", "run")
    project.commit({"calc.py": stage.CALC, "test_calc.py": stage.TEST_CALC, "task.md": task})
    project.agent((f"printf '{stage.FIXED_CALC}' > calc.py", report("calc.py")))
    return project


@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_every_command_shown_is_one_that_sayso_takes(words):
    command, context = program, click.Context(program, **program.context_settings)
    while isinstance(command, click.Group) and words and (inner := command.get_command(context, words[0])):
        command, words = inner, words[1:]
    assert command is not program
    command.make_context("sayso", list(words), parent=context).close()


@pytest.mark.parametrize("words", commands("run"), ids=" ".join)
def test_the_examples_of_a_run_prove_a_fix(calc, words):
    assert main(words) == 0


@pytest.mark.parametrize("source", blocks("python", "python", "check"), ids=len)
def test_the_python_examples_run(calc, source):
    if "sayso.check(" in source:
        calc.write({"calc.py": stage.FIXED_CALC})
    exec(source, {})
    assert sayso.ls()[-1].verdict == "proven"


def test_every_config_shown_is_valid(tmp_path):
    configs = [
        block
        for block in blocks("yaml")
        if not re.search(r"(?m)^\s*(- )?(uses|repos?):\s*(\S+@|$|http)", block)
    ]
    assert len(configs) > 4
    for block in configs:
        (tmp_path / "sayso.yaml").write_text(block)
        assert document.read(tmp_path / "sayso.yaml", [])


def test_the_readmes_caught_cheat_is_what_the_demo_prints(capsys):
    assert main(["demo"]) == 0
    printed = capsys.readouterr().out
    assert [word for word in ("✓ proven", "✗ refuted", "sayso run -m") if word not in printed] == []
    assert re.sub(r"· \d+ s", "", blocks("text", "README")[0]) in re.sub(r"· \d+ s", "", printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]+)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
