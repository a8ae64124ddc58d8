"""Keeping secret-looking variables, and hidden checks, out of plain sight in what sayso stores."""

import base64
import json
import os
import re
import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

from sayso.files import LOG_LIMIT, append_private, cap_log

_SECRET_NAME = re.compile(
    r"(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|WEBHOOK|COOKIE|APIKEY)S?(?![A-Z])"
    r"|(?:^|_)(?:KEYS?|PASS|PAT|AUTH|DSN)(?:_|$)",
    re.IGNORECASE,
)
# A password, or over HTTP a token that stands alone.
_URL_PASSWORD = re.compile(r"(?:://[^/:@\s]*:|https?://(?=[^/:@\s]+@))([^/@\s]+)@")
_SHORTEST = 8  # masking a value such as "1" or "true" would garble every log


def is_secret(name: str, value: str) -> bool:
    return bool(_SECRET_NAME.search(name) or _URL_PASSWORD.search(value))


def _secret_part(name: str, value: str) -> str:
    if _SECRET_NAME.search(name) and not (value.startswith("/") and os.path.exists(value)):
        return value.strip()
    return match[1] if (match := _URL_PASSWORD.search(value)) else ""


class Masker:
    def __init__(self, environment: Mapping[str, str], seal: str = "") -> None:
        self._values = {
            f"[masked {name}{seal}]": secret
            for name, value in environment.items()
            if len(secret := _secret_part(name, value)) >= _SHORTEST
        }
        # Event streams are JSON, where a value may stand escaped.
        spellings = {
            spelling: label
            for label, value in self._values.items()
            for spelling in (value, json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1])
        }
        self._labels = sorted(spellings.items(), key=lambda pair: -len(pair[0]))
        self._raw = [(os.fsencode(value), os.fsencode(label)) for value, label in self._labels]

    def text(self, text: str) -> str:
        for value, label in self._labels:
            text = text.replace(value, label)
        return text

    def raw(self, data: bytes) -> bytes:
        for value, label in self._raw:
            data = data.replace(value, label)
        return data

    def unfinished(self, data: bytes) -> int:
        """How many bytes at the end may be the start of a secret."""
        return max(
            (size for value, _ in self._raw for size in range(1, len(value)) if data.endswith(value[:size])),
            default=0,
        )

    def restore(self, text: str, within: str | None = None) -> str:
        """Undo the masking; with `within`, only of the secrets that this other text holds anyway."""
        for label, value in self._values.items():
            if within is None or value in within:
                text = text.replace(label, value)
        return text


@cache
def _masker(environment: tuple[tuple[str, str], ...]) -> Masker:
    return Masker(dict(environment))


def masker() -> Masker:
    return _masker(tuple(os.environ.items()))


def mask(text: str) -> str:
    return masker().text(text)


def veil(data: bytes) -> str:
    """Text in which no search or glance finds `data`. It has no key, so it is no secret."""
    return base64.b85encode(zlib.compress(data)).decode()


def unveil(text: str) -> bytes:
    return zlib.decompress(base64.b85decode(text))


def map_strings(value: Any, change: Any) -> Any:
    """Plain data with `change` applied to each string value."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return value


class MaskedLog:
    """A private file that grows as output arrives, masked even where a secret spans two chunks."""

    def __init__(self, path: Path, keep: int = 8192) -> None:
        self._path = path
        self._file = append_private(path)
        self._masker = masker()
        self._held = b""
        self._keep = keep
        self._end = b""

    def write(self, chunk: bytes) -> None:
        data = self._masker.raw(self._held + chunk)
        cut = len(data) - self._masker.unfinished(data)
        self._held = data[cut:]
        self._file.write(data[:cut])
        if self._file.tell() > LOG_LIMIT:
            cap_log(self._path)
        self._end = (self._end + data[max(0, cut - self._keep) : cut])[-self._keep :]

    @property
    def end(self) -> str:
        """The last few kilobytes."""
        return (self._end + self._held).decode(errors="replace")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._file:
            self._file.write(self._held)
