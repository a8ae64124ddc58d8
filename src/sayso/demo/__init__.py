"""Scripted agents in a temporary repository."""

from collections.abc import Callable
from importlib import import_module

# Each module has `play(stage: Stage) -> None`.
SCENES = {
    "run": "sayso.demo.run",
    "delegate": "sayso.demo.delegate",
    "review": "sayso.demo.review",
    "batch": "sayso.demo.batch",
}


def play(scene: str, say: Callable[[str], None]) -> None:
    from sayso.demo.stage import staged

    with staged(say) as stage:
        import_module(SCENES[scene]).play(stage)
