"""The agent programs, one module each."""

from sayso.harnesses.choice import (
    choose,
    conversation_files,
    diagnose,
    efforts,
    installed,
    models,
    payer,
    sandboxed,
)
from sayso.harnesses.environment import agent_environment, enclosing_sandbox
from sayso.harnesses.protocol import TurnRequest
from sayso.harnesses.schema import strict_schema
from sayso.harnesses.turn import take_turn

__all__ = [
    "TurnRequest",
    "agent_environment",
    "choose",
    "conversation_files",
    "diagnose",
    "efforts",
    "enclosing_sandbox",
    "installed",
    "models",
    "payer",
    "sandboxed",
    "strict_schema",
    "take_turn",
]
