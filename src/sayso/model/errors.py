"""Errors that carry their exit code."""


class SaysoError(Exception):
    """A refusal. The message names the cause and, where there is one, the remedy."""

    exit_code = 1


class UsageError(SaysoError):
    """Wrong usage or bad config: nothing was launched."""

    exit_code = 64


class RunError(SaysoError):
    """Ends a run with the verdict `error`."""

    exit_code = 4

    def __init__(self, cause: str, stderr: str = "") -> None:
        super().__init__(cause)
        self.stderr = stderr


class Cancelled(RunError):
    """Ends a run with the verdict `cancelled`."""
