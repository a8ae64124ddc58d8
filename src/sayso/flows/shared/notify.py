"""Questions and verdicts, sent to the user's apprise URLs. Nothing here can fail a run."""

import logging
import re

from sayso.config import expand
from sayso.masking import mask
from sayso.model.config import Config
from sayso.model.errors import SaysoError, needs_extra
from sayso.model.record import Record
from sayso.views.outcome import outcome

_log = logging.getLogger("sayso")
_LONGEST = 1500

# Every chat service spells a mention with these. Their look-alikes read the same and ping nobody.
_INERT = str.maketrans({"@": "＠", "<": "‹", ">": "›"})
_ENTITY = re.compile(r"&(?=#?\w+;)")


def notify_about(record: Record, config: Config) -> None:
    """Send a waiting run's question, or a final run's verdict."""
    if question := record.question:
        options = f"Options: {' | '.join(question.options)}" if question.options else ""
        state, lines, command = "asks", [question.text, question.context, options], "reply"
    elif record.final:
        measured = outcome(record) if record.changes or record.checks else ""
        state, lines, command = str(record.verdict), [record.error or "", measured], "show"
    else:
        return
    body = "\n".join(filter(None, lines))[:_LONGEST]
    send(config, f"sayso {state}: {record.title}", f"{body}\nsayso {command} {record.id}".lstrip())


def send(config: Config, title: str, body: str) -> bool:
    """Whether every service took it. A failure is a warning that names the entry, never its URL."""
    delivered = bool(config.notify)
    for number, url in enumerate(config.notify, 1):
        try:
            _deliver(expand(url), _inert(" ".join(title.split())), _inert(body))
        except Exception as error:  # any of a hundred services' plugins may raise anything
            cause = error if isinstance(error, SaysoError) else type(error).__name__
            _log.warning("sayso: entry %d of `notify` was not notified: %s", number, cause)
            delivered = False
    return delivered


def _deliver(url: str, title: str, body: str) -> None:
    try:
        import apprise
    except ImportError as error:
        raise SaysoError(needs_extra("notify")) from error

    service = apprise.Apprise()
    if not service.add(url):
        raise SaysoError("it is not a URL that apprise knows")
    if not service.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT):
        raise SaysoError("the service refused it, or could not be reached")


def _inert(text: str) -> str:
    return _ENTITY.sub("＆", mask(text)).translate(_INERT)
