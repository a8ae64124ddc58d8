"""What a review is asked to do, and what it carries from one turn to the next."""

from msgspec import Struct

from sayso import harnesses
from sayso.model.agent import Agent, Turn
from sayso.model.config import Config
from sayso.model.review import Review, Subject
from sayso.model.snapshot import Snapshot

MAX_ROUNDS = 7
BUDGET = 300_000  # characters of plan or code in one prompt: about 75,000 tokens


class Memory(Struct, kw_only=True):
    """Enough to go on from here, in this run or in one that resumes it."""

    review: Review
    threads: dict[str, Turn] = {}  # each role's last good turn
    seen: dict[str, str] = {}  # the text that each role's thread was last given
    answered: dict[str, Turn] = {}  # turns of the round in progress, which need not be paid for again
    unread: dict[str, Turn] = {}  # a turn that ended as its run did, by a digest of what it was asked
    part: int = 0  # of the code, where it takes several prompts
    original: str | None = None  # the plan before any revision
    withheld: str | None = None  # a revision that rests on unverifiable findings alone


class ReviewRequest(Struct, kw_only=True):
    subject: Subject
    critic: Agent
    validator: Agent
    rounds: int = 1
    plan: str | None = None  # absolute
    base: str | None = None
    before: Snapshot | None = None
    after: Snapshot | None = None
    paths: list[str] = []
    purpose: str = ""  # the task that the change was made for
    isolated: bool = False
    resumed: Memory | None = None


def reviewers(
    config: Config,
    critic: str | None = None,
    validator: str | None = None,
    *,
    model: str | None = None,
    effort: str | None = None,
    validator_model: str | None = None,
    validator_effort: str | None = None,
    timeout: float | None = None,
) -> tuple[Agent, Agent]:
    """Codex finds and Claude rules, unless told otherwise or only one of them is there."""
    critic, validator = critic or config.review.critic, validator or config.review.validator
    first = harnesses.choose(
        config, critic, model, effort, timeout=timeout, prefer="claude" if validator == "codex" else "codex"
    )
    other = "codex" if first.name == "claude" else "claude"
    usable = harnesses.installed(config)
    other = other if other in usable else next((name for name in usable if name != first.name), first.name)
    return first, harnesses.choose(
        config, validator or other, validator_model, validator_effort, timeout=timeout
    )
