"""What a run has asked, and what it was told."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from sayso.digests import digest
from sayso.model.record import Answer, Question, Record
from sayso.runs import journal


class Exchange(NamedTuple):
    question: Question
    answer: Answer


def key(record: Record) -> str:
    """Names the open question, so that no draft or answer goes to the next one."""
    return digest(f"{len(answered(record))} {record.question!r}", 12)


def answered(record: Record) -> list[Exchange]:
    exchanges: dict[str, Exchange] = {}
    asks, question = set(), None
    for entry in journal.read(Path(record.dir)):
        if isinstance(entry, journal.Began) and entry.kind == "ask":
            asks.add(entry.name)
        elif isinstance(entry, journal.Noted) and entry.fields.get("question"):
            question = msgspec.convert(entry.fields["question"], Question)
        elif isinstance(entry, journal.Ended) and entry.name in asks and question:
            exchanges[entry.name] = Exchange(question, msgspec.convert(entry.result, Answer))
    return list(exchanges.values())
