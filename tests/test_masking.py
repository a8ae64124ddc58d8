import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.masking import MaskedLog, Masker, is_secret

SECRET = 'sk-"live"-é-123456'


@pytest.mark.parametrize(
    "name", ["OPENAI_API_KEY", "GH_TOKEN", "PGPASSWORD", "npm_config_authtoken", "SLACK_WEBHOOK"]
)
def test_secret_looking_values_are_masked_plain_and_in_json(name):
    masker = Masker({name: SECRET})
    assert masker.text(f"a {SECRET} b") == f"a [masked {name}] b"
    assert masker.text(json.dumps(SECRET)) == f'"[masked {name}]"'


def test_only_the_password_of_a_url_is_masked():
    url = "postgresql://me:hunter2hunter2@db/app"
    assert Masker({"DATABASE_URL": url}).text(url) == "postgresql://me:[masked DATABASE_URL]@db/app"


def test_ordinary_values_are_left(tmp_path):
    environment = {"TOKENIZERS_PARALLELISM": "disabled", "USE_TOKEN": "true", "SSH_AUTH_SOCK": str(tmp_path)}
    text = " ".join(environment.values())
    assert Masker(environment).text(text) == text


@given(st.lists(st.integers(0, 80), max_size=6))
def test_a_log_is_masked_wherever_the_chunks_are_cut(tmp_path_factory, monkeypatch, cuts):
    monkeypatch.setenv("MY_TOKEN", SECRET)
    data = f"sk-{SECRET}{SECRET}\nend sk-".encode()
    path = tmp_path_factory.mktemp("log") / "log"
    edges = [0, *sorted(cuts), len(data)]
    with MaskedLog(path) as log:
        for start, end in itertools.pairwise(edges):
            log.write(data[start:end])
    assert path.read_text() == log.end == "sk-[masked MY_TOKEN][masked MY_TOKEN]\nend sk-"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "hunter2-hunter2") for name in ("MYSQL_PWD", "SSHPASS", "SECRETKEY", "PRIVATEKEY")),
        ("CONNECTION_STRING", "Server=db;Password=hunter2-hunter2;Encrypt=yes"),
        ("ODBC", "Driver=x;PWD={hunter2;hunter2}"),
        ("JDBC_URL", "jdbc:postgresql://db/app?user=me&password=hunter2-hunter2"),
        ("STORAGE", "AccountName=me;AccountKey=hunter2hunter2=="),
        ("DATABASE_URL", "postgresql://me:hunter2@db/app"),
    ],
)
def test_well_known_variables_and_connection_strings_are_masked_and_withheld(name, value):
    masker = Masker({name: value})
    assert is_secret(name, value) and "hunter2" not in masker.text(value)
    assert masker.restore(masker.text(value)) == value


@pytest.mark.parametrize("name", ["PWD", "OLDPWD", "GIT_ASKPASS", "CONNECTION_STRING"])
def test_names_that_only_resemble_a_secrets_are_not_withheld(name):
    assert not is_secret(name, "Server=db;Encrypt=yes")


def test_json_within_json_is_masked():
    assert "123456" not in Masker({"MY_TOKEN": SECRET}).text(json.dumps(json.dumps({"key": SECRET})))


@pytest.mark.parametrize("size", range(1, 24))
def test_a_secret_that_starts_with_another_is_masked_whole(tmp_path, monkeypatch, size):
    monkeypatch.setenv("A_TOKEN", "abcd1234a")
    monkeypatch.setenv("B_TOKEN", "abcd1234a-and-more")
    data = b"abcd1234a-and-more abcd1234a"
    with MaskedLog(tmp_path / "log") as log:
        for start in range(0, len(data), size):
            log.write(data[start : start + size])
    assert (tmp_path / "log").read_text() == "[masked B_TOKEN] [masked A_TOKEN]"
