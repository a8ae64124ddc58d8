"""Scripted agents in a temporary repository."""

from collections.abc import Callable
from importlib import import_module

# Each is a module with `play(stage: Stage) -> None`.
SCENES = ("run", "challenge", "delegate", "review", "batch")


def play(scene: str, say: Callable[[str], None]) -> None:
    from sayso.demo.stage import staged

    with staged(say) as stage:
        import_module(f"sayso.demo.{scene}").play(stage)
