"""Records as HTML. Everything is escaped unless a template says otherwise."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sayso.api import records
from sayso.model.errors import SaysoError
from sayso.model.record import Record
from sayso.views import text
from sayso.web import evidence


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sayso.web", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (
        text.plain,
        text.tokens,
        text.duration,
        text.seconds_taken,
        text.place,
        text.exit_word,
        text.count,
        text.activity,
    )
    environment.filters |= {each.__name__: each for each in filters}
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"templates/{template}.html").render(values)


def run_page(record: Record, cwd: Path | str | None, *, live: bool, problem: str = "") -> str:
    """Without `live`, the page stands alone: its style is inside it, and it has no script, link or form."""
    try:
        patch = records.diff(record.id, cwd=cwd)
    except SaysoError as error:
        patch, problem = b"", problem or f"The change cannot be shown: {error}"
    diff = evidence.annotate(patch, record.findings)
    return render("run", run=record, diff=diff, logs=evidence.logs(record), live=live, problem=problem)
