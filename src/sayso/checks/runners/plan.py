"""What a caller wants of the runners inside one check."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from sayso.model.checks import TestResult


class Plan(NamedTuple):
    # Run just these tests, each with all its cases; one with an empty name stands for its whole file.
    # It is a saving, not a promise: more tests may run, and the exit code then means nothing.
    only: Sequence[TestResult] | None = None
    # Plant a failing test. It changes neither the exit code nor the list of tests.
    canary: bool = False
    # Source path -> that file as the other tree has it. Whatever it defines and this tree's version
    # lacks (or the whole file) is added as a placeholder that fails when used.
    placeholders: Mapping[str, bytes] = MappingProxyType({})
