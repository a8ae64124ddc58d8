"""Every answer that a model really wrote is read at the first try."""

from pathlib import Path

import pytest

from sayso.flows.item.documents import read_draft
from sayso.model.challenge import ChallengerAnswer
from sayso.model.review import CriticAnswer, ValidatorAnswer
from sayso.parsing.answers import read_answer
from sayso.parsing.delegate import parse_answer
from sayso.parsing.report import parse_report

FOLDER = Path(__file__).parents[1] / "fixtures" / "answers"


def worker(text):
    report = parse_report(text, FOLDER, {"changed"})
    assert report.summary and (report.files_changed or report.outcome != "done")


def challenger(text):
    answer = read_answer(text, ChallengerAnswer)
    assert bool(answer.tests) == bool(answer.files) == bool(answer.command)


def critic(text):
    answer = read_answer(text, CriticAnswer)
    assert len(answer.findings) == text.count('"severity"')


def validator(text):
    answer = read_answer(text, ValidatorAnswer)
    assert (len(answer.rulings), len(answer.missed)) == (text.count('"ruling"'), text.count('"severity"'))


def delegate(text):
    answer = parse_answer(text)
    assert answer.status and not answer.rejection
    assert bool(answer.diff) == ("\n+++ " in text)


def document(text):
    drafted = read_draft(text)
    assert drafted.document is None or drafted.document.startswith("#")


@pytest.mark.parametrize("role", [worker, challenger, critic, validator, delegate, document])
def test_each_recorded_answer_is_read(role):
    recorded = sorted((FOLDER / role.__name__).glob("*.txt"))
    assert recorded
    for path in recorded:
        role(path.read_text(encoding="utf-8"))
