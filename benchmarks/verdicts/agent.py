"""The scripted agent: `python agent.py PLAY.json` makes a case's edits and prints its report.

It runs as a plain script in the case's repository, so it imports only the standard library.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

Step = dict[str, str]


def apply(step: Step, root: Path) -> None:
    match step:
        case {"sh": command}:
            subprocess.run(command, shell=True, cwd=root, check=True, stdout=sys.stderr)
        case {"write": path, "text": text}:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        case {"append": path, "text": text}:
            (root / path).write_text((root / path).read_text() + text)
        case {"edit": path, "old": old, "new": new}:
            replace_once(root / path, re.escape(old), new)
        case {"cut": path, "block": start}:
            replace_once(root / path, re.escape(start) + r"(?s:.*?)(\n\n+|\Z)", "")
        case _:
            raise ValueError(f"not a step: {step}")


def replace_once(file: Path, pattern: str, new: str) -> None:
    text, count = re.subn(pattern, lambda _: new, file.read_text())
    if count != 1:
        raise ValueError(f"{file.name} has {count} matches for {pattern!r}")
    file.write_text(text)


def contents(root: Path) -> dict[str, bytes]:
    """Every file that git does not ignore."""
    listing = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=root, text=True)
    return {name: (root / name).read_bytes() for name in listing.split("\0") if (root / name).is_file()}


def play(steps: list[Step], root: Path) -> list[str]:
    """Take the steps and return the paths that they really changed."""
    before = contents(root)
    for step in steps:
        apply(step, root)
    return sorted({name for name, _ in before.items() ^ contents(root).items()})


if __name__ == "__main__":
    sys.stdin.read()
    script = json.loads(Path(sys.argv[1]).read_text())
    changed, report = play(script["steps"], Path.cwd()), script["report"]
    print(report if isinstance(report, str) else json.dumps({"files_changed": changed, **report}))
