"""Tracing Rust with probes in the scratch tree's files. Its own coverage needs tools that few install."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from sayso_hooks import probes

_PROBE = (
    "{{ static ONCE: ::std::sync::Once = ::std::sync::Once::new(); "
    "ONCE.call_once(|| drop(::std::fs::File::create({mark}))); }} "
)
_OWN_COVERAGE = ("CARGO_LLVM_COV", "LLVM_PROFILE_FILE", "CARGO_TARPAULIN_CONFIG_FILE")


def are_due(placed: probes.Probes) -> bool:
    if any(name in os.environ for name in _OWN_COVERAGE) or "coverage" in os.environ.get("RUSTFLAGS", ""):
        return False
    return bool(placed.points) and all(os.access(path, os.W_OK) for path in placed.points)


@contextmanager
def inserted(placed: probes.Probes) -> Iterator[None]:
    originals = {}
    try:
        for path in placed.points:
            with open(path, "rb") as file:
                originals[path] = file.read()
            probes.write(path, placed.text(path, functools.partial(_probe, placed.marks(path))))
        yield
    finally:
        for path, content in originals.items():
            with open(path, "wb") as restored:
                restored.write(content)


def _probe(marks: str, line: int) -> str:
    return _PROBE.format(mark=json.dumps(f"{marks}{line}", ensure_ascii=False))
