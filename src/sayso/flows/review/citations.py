"""Reading a reviewer's citation against the text that it cites."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate

from sayso.model.review import Place, Search

# A quote this slight is found almost anywhere, so it holds only at the very line.
_TELLING = re.compile(r"\w.*\w.*\w.*\w")


def read_citation(versions: Sequence[str], path: str | None, line: int | None, quote: str | None) -> Place:
    """`versions` are what the path held: one text, or both sides of a diff. White space does not count."""
    spans = [
        span for text in versions for wording in _wordings(quote or "") for span in _spans(text, wording)
    ]
    if line is not None and any(first <= line <= last for first, last in spans):
        return Place(path, line, "matched")
    if spans and _TELLING.search(_squeeze(quote or "")):
        return Place(path, min((first for first, _ in spans), key=lambda at: abs(at - (line or 0))), "moved")
    return Place(path, line, "unverified")


def _squeeze(text: str) -> str:
    return "".join(text.split())


def _wordings(quote: str) -> set[str]:
    """The quote as given, and without the backticks or diff marks that models copy along."""
    bare = quote.strip().strip("`")
    return {_squeeze(each) for each in (quote, bare, re.sub(r"(?m)^[-+]", "", bare))} - {""}


def _spans(text: str, wording: str) -> Iterator[tuple[int, int]]:
    lines = [_squeeze(line) for line in text.split("\n")]
    ends = list(accumulate(map(len, lines)))
    for match in re.finditer(re.escape(wording), "".join(lines)):
        yield bisect_right(ends, match.start()) + 1, bisect_right(ends, match.end() - 1) + 1


class Sources:
    """What the cited paths held when they were reviewed."""

    def __init__(
        self,
        texts: Mapping[str, Sequence[str]],
        present: set[str],
        repeat: Callable[[Search], tuple[bool, str]],
    ) -> None:
        self.repeat = repeat
        self._texts = texts
        self._present = present

    def read(self, path: str | None, line: int | None, quote: str | None) -> Place:
        if path and not (quote or line) and path not in self._present:
            return Place(path, None, "matched")  # a bare path says that the file is absent, and it is
        return read_citation(self._texts.get(path or "", ()), path, line, quote)

    def exists(self, path: str | None) -> bool:
        return path in self._present
