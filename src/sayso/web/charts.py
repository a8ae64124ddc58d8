"""The figures behind the timeline and the tokens by day. Each is empty where it would show nothing."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sayso.model.record import Record
from sayso.views.text import seconds_taken

_DAYS = 14
_BARS = 24
_APART = 1800  # seconds of quiet that end the timeline


class Bar(NamedTuple):
    record: Record
    start: float  # in percent of the chart
    size: float


class Timeline(NamedTuple):
    bars: list[Bar]
    seconds: float


class Day(NamedTuple):
    day: date
    tokens: int
    height: float


def days(tokens: Counter[str]) -> list[Day]:
    today = datetime.now(UTC).date()
    spent = {day: tokens[str(day)] for day in (today - timedelta(back) for back in range(_DAYS))}
    if most := max(spent.values()):
        return [Day(day, number, 100 * number / most) for day, number in reversed(spent.items())]
    return []


def timeline(runs: list[Record]) -> Timeline:
    """The latest stretch of runs, side by side."""
    spans: list[tuple[float, float, Record]] = []
    for record in sorted(runs, key=lambda each: each.id, reverse=True):
        if not record.started or len(spans) == _BARS:
            continue
        start = datetime.fromisoformat(record.started).timestamp()
        is_at_work = record.state == "running" and not record.ended
        end = datetime.now(UTC).timestamp() if is_at_work else start + seconds_taken(record)
        if not spans or end > min(span[0] for span in spans) - _APART:
            spans.append((start, max(end, start + 1), record))
    if len(spans) < 2:
        return Timeline([], 0)
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    scale = 100 / (last - first)
    bars = [Bar(record, (start - first) * scale, (end - start) * scale) for start, end, record in spans]
    return Timeline(sorted(bars, key=lambda bar: (bar.start, bar.record.id)), last - first)
