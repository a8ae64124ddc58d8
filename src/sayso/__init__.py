"""Launch a coding agent, measure what it really did, and get a verdict with its evidence."""

import sys

# Names load on first use, so that a hook or `--help` pays for none of them.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sayso.api.amending import challenge as challenge
    from sayso.api.amending import judge as judge
    from sayso.api.batching import batch as batch
    from sayso.api.batching import resume_batch as resume_batch
    from sayso.api.batching import worker as worker
    from sayso.api.checking import check as check
    from sayso.api.checking import verify as verify
    from sayso.api.delegating import delegate as delegate
    from sayso.api.explaining import explain as explain
    from sayso.api.gating import gate as gate
    from sayso.api.hosting import host_prepare as host_prepare
    from sayso.api.hosting import mcp_call as mcp_call
    from sayso.api.landing import gc as gc
    from sayso.api.landing import land as land
    from sayso.api.landing import pr as pr
    from sayso.api.loop import loop_attach as loop_attach
    from sayso.api.loop import loop_once as loop_once
    from sayso.api.loop import loop_serve as loop_serve
    from sayso.api.loop import loop_start as loop_start
    from sayso.api.loop import loop_status as loop_status
    from sayso.api.loop import loop_stop as loop_stop
    from sayso.api.migrating import migrate_config as migrate_config
    from sayso.api.records import cancel as cancel
    from sayso.api.records import diff as diff
    from sayso.api.records import inbox as inbox
    from sayso.api.records import logs as logs
    from sayso.api.records import ls as ls
    from sayso.api.records import show as show
    from sayso.api.records import wait as wait
    from sayso.api.replying import reply as reply
    from sayso.api.reviewing import resume_review as resume_review
    from sayso.api.reviewing import review_diff as review_diff
    from sayso.api.reviewing import review_plan as review_plan
    from sayso.api.reviewing import review_security as review_security
    from sayso.api.setup import doctor as doctor
    from sayso.api.setup import init as init
    from sayso.api.setup import trust as trust
    from sayso.api.tasks import run as run
    from sayso.api.undoing import undo as undo
    from sayso.model.errors import SaysoError as SaysoError
    from sayso.model.errors import UsageError as UsageError
    from sayso.model.record import Record as Record
    from sayso.runs.run import Progress as Progress

_EXPORTS = {
    "run": "api.tasks",
    "check": "api.checking",
    "verify": "api.checking",
    "challenge": "api.amending",
    "judge": "api.amending",
    "resume_review": "api.reviewing",
    "review_diff": "api.reviewing",
    "review_plan": "api.reviewing",
    "review_security": "api.reviewing",
    "delegate": "api.delegating",
    "batch": "api.batching",
    "resume_batch": "api.batching",
    "worker": "api.batching",
    "undo": "api.undoing",
    "land": "api.landing",
    "pr": "api.landing",
    "gc": "api.landing",
    "reply": "api.replying",
    "explain": "api.explaining",
    "ls": "api.records",
    "show": "api.records",
    "inbox": "api.records",
    "wait": "api.records",
    "diff": "api.records",
    "logs": "api.records",
    "cancel": "api.records",
    "init": "api.setup",
    "trust": "api.setup",
    "doctor": "api.setup",
    "gate": "api.gating",
    "host_prepare": "api.hosting",
    "mcp_call": "api.hosting",
    "migrate_config": "api.migrating",
    "loop_attach": "api.loop",
    "loop_once": "api.loop",
    "loop_serve": "api.loop",
    "loop_start": "api.loop",
    "loop_status": "api.loop",
    "loop_stop": "api.loop",
    "Record": "model.record",
    "Progress": "runs.run",
    "SaysoError": "model.errors",
    "UsageError": "model.errors",
}

if not TYPE_CHECKING:
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'sayso' has no attribute {name!r}")
        return getattr(__import__(f"sayso.{_EXPORTS[name]}", fromlist=[name]), name)

    def __dir__() -> list[str]:
        return __all__

    class _Package(type(sys)):
        def __setattr__(self, name: str, value: object) -> None:
            # Importing the subpackage `judge` would put it in the place of the function of that name.
            if not (name in _EXPORTS and isinstance(value, type(sys))):
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package
