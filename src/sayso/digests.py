"""Names made from content. Apart from `files`, since commands that only read need not load hashlib."""

import hashlib
from pathlib import Path


def digest(content: bytes | str | Path, length: int = 64) -> str:
    """The start of its SHA-256, in hex. A path counts by its name."""
    if isinstance(content, Path):
        content = str(content)
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
