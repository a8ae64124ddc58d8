"""The poller's diagnostics: one JSON line each, said once."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from sayso.files import append_private
from sayso.masking import map_strings, mask
from sayso.model.record import now

_RESOLVED = "poll.resolved"


class Event(Struct, kw_only=True):
    time: str = field(default_factory=now)
    event: str
    subject: str
    facts: dict[str, Any] = {}


class Events:
    """The log is also the memory of what was said, so a restart repeats nothing."""

    def __init__(self, path: Path, listener: Callable[[Event], None]) -> None:
        self._path, self._listener = path, listener
        self._read = 0
        self._last: dict[tuple[str, str], dict[str, Any]] = {}

    def last(self, event: str, subject: str) -> dict[str, Any] | None:
        self._catch_up()
        return self._last.get((event, subject))

    def say(self, event: str, subject: str, **facts: Any) -> None:
        """Nothing is said if these are the facts that were last said of the subject."""
        said = Event(event=event, subject=subject, facts=map_strings(facts, mask))
        if self.last(event, subject) != said.facts:
            with append_private(self._path) as log:
                log.write(msgspec.json.encode(said) + b"\n")
            self._listener(said)

    def resolve(self, event: str, subject: str) -> None:
        """The condition is over, so it is news if it comes back."""
        if self.last(event, subject) is not None:
            self.say(_RESOLVED, subject, of=event)

    def _catch_up(self) -> None:
        with suppress(FileNotFoundError), self._path.open("rb") as log:
            log.seek(self._read)
            for line in log:
                self._read += len(line)
                with suppress(msgspec.DecodeError):
                    said = msgspec.json.decode(line, type=Event)
                    if said.event == _RESOLVED:
                        self._last.pop((said.facts["of"], said.subject), None)
                    else:
                        self._last[said.event, said.subject] = said.facts
