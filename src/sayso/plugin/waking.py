"""Waking an idle conversation when a run that it started ends or asks."""

import json
import re
import time

from sayso import prompts
from sayso.api import records
from sayso.flows import leads
from sayso.plugin.hooks import Event

# A tool's result is text, blocks of text or an object, by the program's version; its first id is the run's.
_RUN_ID = re.compile(r"""\bid['"]: ?['"](\d{8}-\d{6}-[a-z0-9-]+)""")
_WAIT_TOOL_LAG = 0.5


def on_wake(event: Event, root: str) -> str | None:
    started = _RUN_ID.search(str(event.tool_response))
    if not started:
        return None
    record = records.wait(started[1], cwd=root)
    time.sleep(_WAIT_TOOL_LAG)
    if leads.was_told(record):
        return None
    return prompts.render("wake", briefing=json.dumps(leads.briefing(record), ensure_ascii=False))
