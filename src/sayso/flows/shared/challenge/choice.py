"""Whether work is challenged, and by whom."""

from sayso.model.agent import Agent
from sayso.model.config import Config
from sayso.model.task import CheckPlan


def challenger(config: Config, plan: CheckPlan, worker: Agent | None) -> Agent | None:
    """Flags win over the config. Unless another is named, it is the worker's program: no second vendor sees
    the code unasked. UsageError if it cannot run.
    """
    configured = config.challenger
    name = plan.challenger or (configured if isinstance(configured, str) else None)
    wanted = plan.challenge
    if wanted is None and (name or configured is not None):
        wanted = bool(name or configured)
    if wanted is None:
        wanted = worker is not None and worker.program != "command"
    if not wanted:
        return None
    if worker and (name is None or name.lower() == worker.name.lower()):
        return worker

    from sayso import harnesses

    return harnesses.choose(config, name, timeout=worker.timeout if worker else None)
