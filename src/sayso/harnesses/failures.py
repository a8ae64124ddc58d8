"""Naming why a turn failed. The programs give only text for it."""

import re

from sayso.model.agent import Agent, Failure, FailureKind
from sayso.views.text import one_line

# The first match counts: a spent quota also comes with status 429.
_KINDS: list[tuple[FailureKind, str, str, str]] = [
    (
        "usage-limit",
        r"usage limit|hit your [\w -]*limit|quota exceeded|insufficient_quota|credit balance|out of credits",
        "has reached its usage limit",
        "Wait until it resets, or name another harness",
    ),
    (
        "rate-limit",
        r"rate[ _-]?limit|too many requests|(?:status|error|http)\W{1,3}(?:429|529)\b|\(429\)|overloaded",
        "hit a rate limit",
        "Try again in a few minutes",
    ),
    (
        "context",
        r"ran out of room|context[ _](?:window|length)|prompt is too long|exceeds the maximum length",
        "filled its context window",
        "Shorten the input, or lower --effort",
    ),
    (
        "auth",
        r"(?:status|error|http)\W{1,3}401\b|unauthorized|authenticat(?:e|ion_)|not logged in|/login"
        r"|(?:invalid|incorrect) api key|missing environment variable|(?:sign|log) in again",
        "is not logged in",
        "Log in to it, or set its API key; `sayso doctor` checks that",
    ),
]


def explain(agent: Agent, words: str, fallback: str) -> Failure:
    """The failure that the program's `words` describe; `fallback` says what it did if they name no kind."""
    quote = one_line(words, 400).rstrip(".")
    for kind, pattern, what, remedy in _KINDS:
        if re.search(pattern, words, re.IGNORECASE):
            return Failure(kind, f"{agent.name} {what}: {quote}. {remedy}")
    return Failure("crash", f"{agent.name} {fallback}" + (f": {quote}" if quote else ""))
