"""One line of `sayso doctor`."""

from msgspec import Struct


class Diagnosis(Struct):
    subject: str
    ok: bool
    detail: str
    remedy: str = ""
