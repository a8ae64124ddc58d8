"""The user's own input, kept in a run's or a batch's folder before launch."""

import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sayso.files import storable, write_atomically
from sayso.masking import Masker, map_strings, unveil, veil, watched_secrets

T = TypeVar("T")


def pin(folder: Path, name: str, value: object) -> None:
    """Masked in a way that only this file can undo, and veiled if it holds a hidden check."""
    seal = f" {os.urandom(6).hex()}"
    plain = map_strings(map_strings(msgspec.to_builtins(value), storable), _masker(name, seal).text)
    encoded = msgspec.json.encode(plain)
    content = {"veiled": veil(encoded)} if b'"hidden":["' in encoded else {name: plain}
    write_atomically(folder / f"{name}.json", msgspec.json.encode({"seal": seal, **content}))


def pinned(folder: Path, name: str, kind: type[T]) -> T:
    stored = _stored(folder, name)
    plain = msgspec.json.decode(unveil(stored["veiled"])) if "veiled" in stored else stored[name]
    return msgspec.convert(map_strings(plain, _masker(name, stored["seal"]).restore), kind)


def _masker(name: str, seal: str) -> Masker:
    # A hook reads a pinned config without opening the records, and could not put a `.env` value back.
    return Masker(os.environ, seal, {} if name == "config" else watched_secrets())


def is_veiled(folder: Path, name: str) -> bool:
    return "veiled" in _stored(folder, name)


def _stored(folder: Path, name: str) -> Any:
    return msgspec.json.decode((folder / f"{name}.json").read_bytes())
