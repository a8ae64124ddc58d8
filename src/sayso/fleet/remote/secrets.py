"""The values that no parcel may hold, though a machine's own records may."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from urllib.parse import unquote

from sayso import config as settings
from sayso.fleet.remote.deltas import Base, Delta, concealed
from sayso.git.core import trees
from sayso.masking import Masker, is_secret
from sayso.model.config import Config
from sayso.model.errors import UsageError

_PASSWORD = re.compile(r"://[^/:@]*:([^@]+)@|[?&]password=([^&]+)")
_TOKEN = re.compile(r"[\w-]{16,}")  # a notifier's address is mostly its token
_LARGEST = 100_000  # bytes: keys and settings are small, and each line costs a pass over every log


def masker_of(values: Iterable[str]) -> Masker:
    return Masker({f"SECRET_{number}": value for number, value in enumerate(sorted(set(values)), 1)})


def in_config(config: Config) -> Iterator[str]:
    for address in filter(None, [config.queue, *config.notify]):
        yield from _in_address(address)
        with suppress(UsageError):  # a variable that is not set here
            yield from _in_address(settings.expand(address))
    for harness in config.harnesses:
        for previous, word in pairwise(["", *harness.command, *harness.args]):
            name, _, value = word.rpartition("=")
            if not name and previous.startswith("-"):
                name = previous
            if is_secret(name.replace("-", "_"), value):
                yield value


def _in_address(address: str) -> Iterator[str]:
    yield address
    yield from _TOKEN.findall(address)
    for match in _PASSWORD.finditer(address):
        password = match[1] or match[2]
        yield from (password, unquote(password))


def in_filtered_files(base: Base, deltas: list[Delta]) -> Iterator[str]:
    """Each line that a filter keeps out of commits, and the value that it sets: an agent may print them."""
    repo = base.repo
    for delta in deltas:
        versions = [(base.raw_tree, base.commit, concealed(repo, base.commit, delta.converted))]
        versions += [(delta.tree, part.tree, part.paths) for part in delta.filtered]
        for raw_tree, committed_tree, paths in versions:
            committed = trees.read(repo, committed_tree, paths)
            for path, content in trees.read(repo, raw_tree, paths).items():
                yield from _lines_hidden(content, committed.get(path, b""))


def _lines_hidden(raw: bytes, committed: bytes) -> Iterator[str]:
    if len(raw) > _LARGEST or b"\0" in raw:
        return
    for line in set(raw.splitlines()) - set(committed.splitlines()):
        text = line.decode(errors="replace")
        yield text
        yield re.split("[=:]", text, maxsplit=1)[-1].strip(" \t\"',")
