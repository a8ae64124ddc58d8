import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sayso
from sayso.model.errors import OverLimit
from sayso.parsing import data


@pytest.mark.parametrize(
    ("load", "text"),
    [
        (data.load_json, "[" * 5000 + "]" * 5000),
        (data.load_json, '{"a":' * 200 + "1" + "}" * 200),
        (data.load_toml, "a = " + "[" * 5000 + "]" * 5000),
        (data.load_toml, "a." * 200_000 + "a = 1"),
        (data.load_toml, "[" + "a." * 200 + "a]"),
    ],
    ids=["endless list", "deep object", "endless array", "endless key", "deep table"],
)
def test_deep_nesting_is_refused_by_name(load, text):
    with pytest.raises(OverLimit, match="the manifest is nested more than 100"):
        load(text, "the manifest")


def test_a_huge_file_is_refused_without_being_read_whole(tmp_path):
    with (path := tmp_path / "package.json").open("wb") as file:
        file.truncate(1 << 40)
    with pytest.raises(OverLimit, match=r"package\.json is over the limit"):
        data.load_json(data.read(path), path)


@given(
    st.recursive(st.integers() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))
)
def test_ordinary_json_is_read_as_it_is_with_or_without_a_byte_order_mark(value):
    assert (
        data.load_json(json.dumps(value), "x") == data.load_json("\ufeff" + json.dumps(value), "x") == value
    )


def test_a_check_names_the_manifest_that_it_cannot_read(project):
    project.commit({"a.txt": "a\n"})
    project.write({"package.json": '{"a":' + "[" * 5000 + "]" * 5000 + "}"})
    record = sayso.check()
    assert record.verdict == "error" and record.error.endswith(
        "package.json is nested more than 100 levels deep"
    )
