"""Whether a write added to a file, or threw away what it held."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

_BLOCK = 4096
_TEXT_LIMIT = 16 << 20  # a longer file is compared in blocks
_SQLITE = b"SQLite format 3\0"


def loses_content(old: Path, new: Path) -> bool:
    """A text loses a line, a database most of a table, any other file most of its blocks."""
    with old.open("rb") as file:
        start = file.read(_BLOCK)
    if start.startswith(_SQLITE):
        with suppress(sqlite3.Error):
            return _loses_rows(_row_counts(old), _row_counts(new))
    if b"\0" not in start and max(old.stat().st_size, new.stat().st_size) <= _TEXT_LIMIT:
        return _loses_lines(old.read_bytes(), new.read_bytes())
    return _loses_blocks(old, new)


def _loses_lines(old: bytes, new: bytes) -> bool:
    if new.startswith(old):
        return False
    staying = {b"", *map(bytes.strip, new.splitlines())}
    return any(line.strip() not in staying for line in old.splitlines())


def _loses_blocks(old: Path, new: Path) -> bool:
    total = same = 0
    with old.open("rb") as before, new.open("rb") as after:
        while block := before.read(_BLOCK):
            total += 1
            same += after.read(_BLOCK).startswith(block)
    return 2 * same < total


def _loses_rows(old: dict[str, int], new: dict[str, int]) -> bool:
    in_new_tables = sum(rows for table, rows in new.items() if table not in old)  # a table may be renamed
    return any(2 * new.get(table, in_new_tables) < rows for table, rows in old.items())


def _row_counts(path: Path) -> dict[str, int]:
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
        counts = {}
        for (table,) in database.execute(listing).fetchall():
            quoted = table.replace('"', '""')
            counts[table] = database.execute(f'SELECT count(*) FROM "{quoted}"').fetchone()[0]
        return counts
