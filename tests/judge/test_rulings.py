import pytest

from sayso.flows.review.citations import Sources
from sayso.flows.review.rulings import ruled
from sayso.model.review import Claim, RulingGiven

SOURCES = Sources(
    {"a.py": ["import os\r\n\r\ndef f(\r\n    x,\r\n):\r\n    return x\r\n"]},
    {"a.py", "built.js"},
    repeat=lambda search: pytest.fail(f"no ruling here rests on a search: {search}"),
)


@pytest.mark.parametrize(
    ("path", "line", "quote", "expected"),
    [
        ("a.py", 1, "import os", (1, "matched")),
        ("a.py", 4, "def f( x, ):", (4, "matched")),
        ("a.py", 6, "`return x`", (6, "matched")),
        ("a.py", 6, "+    return x", (6, "matched")),
        ("a.py", 90, "return x", (6, "moved")),
        ("a.py", None, "return x", (6, "moved")),
        ("a.py", 1, "x", (1, "unverified")),
        ("a.py", 1, "import sys", (1, "unverified")),
        ("a.py", 1, None, (1, "unverified")),
        ("a.py", 1, "  ", (1, "unverified")),
        ("gone.py", 1, "import os", (1, "unverified")),
        ("gone.py", None, None, (None, "matched")),
        ("built.js", None, None, (None, "unverified")),
        (None, None, None, (None, "unverified")),
    ],
)
def test_a_citation_is_read(path, line, quote, expected):
    place = SOURCES.read(path, line, quote)
    assert (place.line, place.citation) == expected


@pytest.mark.parametrize(
    ("claim", "ruling", "path", "standing"),
    [
        ("gone.py does not exist", "CONFIRMED", "gone.py", "CONFIRMED"),
        ("a.py does not exist", "CONFIRMED", "a.py", "UNVERIFIABLE"),
        ("a.py does not exist", "REFUTED", "a.py", "REFUTED"),
        ("It is slow", "CONFIRMED", "unrelated.py", "UNVERIFIABLE"),
    ],
)
def test_absence_is_verified_by_looking(claim, ruling, path, standing):
    given = RulingGiven(id="F1", ruling=ruling, path=path)
    assert ruled(1, [Claim(severity="low", claim=claim)], [given], SOURCES)[0].ruling == standing
