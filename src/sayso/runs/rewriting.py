"""Changing the values in a run's files, for a run that goes to another machine or another path."""

from collections.abc import Callable
from typing import Any

import msgspec

from sayso.masking import unveil, veil

Change = Callable[[Any], Any]  # from one JSON document, as plain data, to another


def rewritten(content: bytes, change: Change) -> bytes:
    """A pinned file or a record with the change applied. What was veiled stays so."""
    document = msgspec.json.decode(content)
    for key in ("veiled", "entry"):  # of a pinned file, and of a journal's line
        if isinstance(document, dict) and key in document:
            return msgspec.json.encode(document | {key: veil(rewritten(unveil(document[key]), change))})
    return msgspec.json.encode(change(document))


def rewritten_journal(content: bytes, change: Change) -> bytes:
    *entries, _cut = content.split(b"\n")
    return b"".join(rewritten(entry, change) + b"\n" for entry in entries)
