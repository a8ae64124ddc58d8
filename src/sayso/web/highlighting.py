"""Lines of code as HTML, coloured by Pygments."""

from functools import lru_cache
from posixpath import basename
from typing import Any

from markupsafe import Markup, escape
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.token import Token
from pygments.util import ClassNotFound

_CLASSES = (
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.Operator.Word, "k"),
    (Token.Name.Tag, "k"),
    (Token.String, "s"),
    (Token.Number, "n"),
    (Token.Name.Builtin, "n"),
    (Token.Name.Function, "f"),
    (Token.Name.Class, "f"),
    (Token.Name.Decorator, "f"),
    (Token.Generic.Heading, "f"),
)


@lru_cache(maxsize=256)
def _lexer(name: str) -> Any:
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return TextLexer(stripnl=False)


@lru_cache(maxsize=1024)  # a live page is rendered again and again
def lines(path: str, code: str) -> list[Markup]:
    """One for each line of `code`."""
    source = code.split("\n")
    rows = [""]
    for kind, text in _lexer(basename(path)).get_tokens(f"{code}\n"):
        name = next((name for parent, name in _CLASSES if kind in parent), None)
        for number, piece in enumerate(text.split("\n")):
            if number:
                rows.append("")
            rows[-1] += (
                f'<span class="{name}">{escape(piece)}</span>' if name and piece else str(escape(piece))
            )
    if len(rows) != len(source) + 1:  # some lexers drop text that they do not expect
        return [escape(line) for line in source]
    return [Markup(row) for row in rows[:-1]]
