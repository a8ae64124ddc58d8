import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.model.errors import UsageError
from sayso.parsing.commands import anchored
from sayso.parsing.task import parse_task


@pytest.mark.parametrize(
    "text",
    [
        "Verify: pytest -q",
        "verify:pytest -q",
        "VERIFY : pytest -q  ",
        "- Verify: `pytest -q`",
        "1. **Verify:** `pytest -q`",
        "* **Verify**: pytest -q",
        "- [ ] __Verify:__ pytest -q",
        "検証：pytest -q",
        "・検証： `pytest -q`",
        "## Verify\n\npytest -q\n\n## Notes\nnot a command",
        "## 検証\n- `pytest -q`",
        "### Verify: pytest -q",
        "Verify\n------\npytest -q",
        "**Verify**\n\n```sh\npytest -q\n```\n\nThanks.",
        "## Verify\nRun the tests:\n\n```console\n$ pytest -q\n3 passed\n```\nAll should pass.",
        "- Verify:\n  - `pytest -q`\n- Be careful",
        "- Verify:\n  ```\n  # quick\n  pytest -q\n  ```",
        "Verify: run `pytest -q` (see `tests/a.py`)",
        "Verify: make sure `pytest -q` passes",
        "\ufeff# Title\r\n\r\n\r\nVerify: pytest -q\r\n",
        "# Title\rVerify:\xa0pytest -q\r",
        "---\nverify: pytest -q\n---\nDo it.",
        "    Verify: pytest -q",
        "<!--\nVerify: old\n-->\nVerify: pytest -q",
        "```\nVerify: example\n```\nVerify: pytest -q",
    ],
)
def test_a_check_is_read_however_it_is_written(text, tmp_path):
    assert parse_task(text, tmp_path).verify == ["pytest -q"]


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("Verify: a\nVerify: b", ["a", "b"]),
        ("Verify: `a` and `b`", ["a", "b"]),
        ("Verify:\n```\na\nb\n```", ["a", "b"]),
        ("Verify:\n```\ncd web\nnpm test\n```", ["set -e\ncd web\nnpm test"]),
        ('Verify: test "`cat n`" = 1', ['test "`cat n`" = 1']),
        ("Verify: grep -q '**x**' a.md", ["grep -q '**x**' a.md"]),
        ("Verify that it works.", []),
    ],
)
def test_several_checks_stay_apart_and_a_script_stays_whole(text, checks, tmp_path):
    assert parse_task(text, tmp_path).verify == checks


@pytest.mark.parametrize(
    ("value", "targets"),
    [
        ("a.py", ["a.py"]),
        ("`a.py`, `src/**/*.py`", ["a.py", "src/**/*.py"]),
        ("a.py b.py", ["a.py", "b.py"]),
        ("a.py、b.py", ["a.py", "b.py"]),
        ("./a.py (the parser), Makefile", ["a.py", "Makefile"]),
        ("**/*.py", ["**/*.py"]),
        ("src/{a,b}.py", ["src/{a,b}.py"]),
        ("my notes.txt", ["my notes.txt"]),
        ("a.py::add", ["a.py"]),
        ("the `add` function in `a.py`", ["a.py"]),
        ("the login page", []),
        ("\n- a.py\n- docs/", ["a.py", "docs"]),
        ("ROOT/a.py", ["a.py"]),
    ],
)
def test_targets_are_paths_without_their_remarks(value, targets, tmp_path):
    (tmp_path / "my notes.txt").touch()
    assert parse_task(f"Target: {value}".replace("ROOT", str(tmp_path)), tmp_path).targets == targets


def test_choices_are_read_and_prose_is_not_one(tmp_path):
    task = parse_task(
        "Kind: Refactor\nHarness: `claude`\nModel: the user's account\nAfter: a, b.md", tmp_path
    )
    assert (task.kind, task.harness, task.model, task.after) == ("refactor", "claude", None, ["a", "b"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Kind: tidy", "change, refactor"), ("Model: a\nModel: b", "twice"), ("Target: /etc/x.conf", "outside")],
)
def test_an_ambiguous_task_is_refused_with_the_cause(text, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        parse_task(text, tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "cat ~/my\\ repo/sub/f",
        'cat "$HOME/my repo/sub/f"',
        "cat 'HOME/my repo/sub/f'",
        "cat HOME/link/sub/f",
        "cd HOME/link && cat sub/f",
        "cd sub && cat 'HOME/my repo/sub/f'",
        "cd HOME/link/sub && cat HOME/link/sub/f",
        "cat HOME/link/sub/../sub//f",
        "cd sub && : \\' \"it's\" 'a\\' && cat 'HOME/my repo/sub/f'",
    ],
)
def test_a_path_into_the_repository_means_the_tree_being_judged(command, private_home, tmp_path):
    root = private_home / "my repo"
    for tree, content in ((root, "main checkout"), (tmp_path, "judged")):
        (tree / "sub").mkdir(parents=True)
        (tree / "sub/f").write_text(content)
    (private_home / "link").symlink_to(root)
    command = anchored(
        command.replace("$HOME", "$H").replace("HOME", str(private_home)).replace("$H", "$HOME"), root
    )
    assert subprocess.check_output(["sh", "-c", command], cwd=tmp_path, text=True) == "judged"


def test_thousands_of_paths_after_a_cd_are_each_anchored(tmp_path):
    command = "cd sub && cat" + f" '{tmp_path}/f'" * 20_000  # minutes, if each looked back at those before it
    assert anchored(command, tmp_path) == "tree=$PWD; cd sub && cat" + """ ''"$tree"'/f'""" * 20_000


def test_a_sibling_of_the_repository_is_left_alone(tmp_path):
    command = f"cat {tmp_path}-data/f {tmp_path}.bak"
    assert anchored(command, tmp_path) == command


PIECES = [
    "Verify",
    "Target",
    "Kind",
    "After",
    ":",
    "：",
    "`",
    "```",
    "\n",
    "- ",
    "## ",
    "**",
    " ",
    "~",
    "/",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join))
def test_any_text_is_a_task_or_a_refusal_and_line_ends_do_not_matter(tmp_path_factory, text):
    def read(source):
        try:
            task = parse_task(source, tmp_path_factory.getbasetemp())
        except UsageError as error:
            return str(error)
        return task.verify, task.targets, task.kind, task.after

    text = text.replace("\r", "").lstrip("\ufeff")
    assert read(text) == read("\ufeff" + text.replace("\n", "\r\n"))
