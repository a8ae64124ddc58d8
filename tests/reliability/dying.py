"""The command line, which lists each moment at which it could be killed, and is killed at one.

Usage: dying.py LIST MOMENT ARGUMENT...
"""

import os
import signal
import sys
from pathlib import Path

from sayso import process
from sayso.cli.main import main
from sayso.runs import journal

listing, fatal, arguments = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
append, capture, replace = journal.append, process.capture, Path.replace


def reach(what):
    earlier = [line for line in listing.read_text().splitlines() if line.rpartition(" ")[0] == what]
    moment = f"{what} {len(earlier) + 1}"
    with listing.open("a") as file:
        print(moment, file=file)
    if moment == fatal:
        os.kill(os.getpid(), signal.SIGKILL)


def appending(folder, entry, **options):
    about = next(iter(entry.fields)) if isinstance(entry, journal.Noted) else entry.name
    reach(f"before {type(entry).__name__} {about}")
    append(folder, entry, **options)
    # Elsewhere, a kill just after an entry leaves what a kill before the next would.
    if about == "state" or getattr(entry, "kind", "") in ("turn", "effect", "ask"):
        reach(f"after {type(entry).__name__} {about}")


def capturing(argv, **options):
    if writes := {"update-ref", "update-index", "commit-tree"}.intersection(argv):
        reach(f"before {min(writes)}")
    return capture(argv, **options)


def replacing(draft, target):
    if ".git" not in target.parts and target.is_relative_to(Path.cwd()):
        reach(f"before writing {target.name}")
    return replace(draft, target)


journal.append, Path.replace = appending, replacing
if arguments[0] == "land":  # its steps are git's
    process.capture = capturing
sys.exit(main(arguments))
