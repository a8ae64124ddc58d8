import pytest

from sayso.git.core import merges, trees

OLD = "# Log\n\n## 1.0\n\n- a\n"


def merged(project, name, *texts):
    project.commit({"other": "other\n"})
    sides = [trees.compose(project.repo, "HEAD", write={name: text.encode()}) for text in texts]
    result = merges.merge(project.repo, *sides, changelogs=True)
    return None if result.conflicts else trees.read(project.repo, result.tree, [name])[name].decode()


def with_top(text):
    return OLD.replace("## 1.0", f"{text}## 1.0")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_entries_of_a_section_that_both_sides_open_share_its_heading(project, end):
    texts = [OLD, with_top("## Next\n\n- b\n\n"), with_top("## Next\n\n- c\n  more\n\n")]
    wanted = with_top("## Next\n\n- b\n- c\n  more\n\n")
    assert merged(project, "docs/Changes.rst", *(t.replace("\n", end) for t in texts)) == wanted.replace(
        "\n", end
    )


@pytest.mark.parametrize(
    ("name", "branch", "change"),
    [
        ("history.py", OLD + "- b\n", OLD + "- c\n"),
        ("NEWS", OLD.replace("- a", "- b"), OLD.replace("- a", "- c")),
        ("NEWS", with_top("## 1.1\n\n"), with_top("- c\n\n")),
    ],
)
def test_code_a_replaced_line_and_a_new_heading_stay_conflicts(project, name, branch, change):
    assert merged(project, name, OLD, branch, change) is None
