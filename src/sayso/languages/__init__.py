"""The structure of source files. A new language is one module and one line here."""

from functools import lru_cache
from importlib import import_module
from posixpath import splitext

from sayso.languages.syntax.source import Source

# Ending -> the module that reads it, and its grammar.
_LANGUAGES = {
    ".py": ("python", "python"),
    ".go": ("go", "go"),
    ".rs": ("rust", "rust"),
    ".tsx": ("javascript", "tsx"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "javascript")),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("javascript", "typescript")),
}
_LARGEST = 4 << 20  # characters; what is longer is data, whatever its name


def is_source(path: str) -> bool:
    return splitext(path)[1] in _LANGUAGES


@lru_cache(maxsize=1024)
def parse(path: str, text: str | None) -> Source | None:
    """None for a file that is absent, or in no language that sayso reads."""
    if text is None or not is_source(path) or len(text) > _LARGEST:
        return None
    module, grammar = _LANGUAGES[splitext(path)[1]]
    source: Source = import_module(f"{__name__}.{module}.syntax").File(path, text, grammar)
    return source
