import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.masking import MaskedLog, Masker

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
