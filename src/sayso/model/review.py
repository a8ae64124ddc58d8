"""What a review's rounds found."""

from msgspec import Struct


class Review(Struct, kw_only=True):
    subject: str = ""
