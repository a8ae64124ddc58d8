"""Which runs a branch holds, by its own log. A record may have missed its note, or the branch been reset."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sayso.flows.land.messages import VERDICT_TRAILER
from sayso.git.audit import RUN_TRAILER
from sayso.git.core.repo import Repo, split
from sayso.model.record import Record

TRAILER_FIELDS = "%n".join(
    f"%(trailers:key={key},valueonly,unfold,separator=%x2C)" for key in (RUN_TRAILER, VERDICT_TRAILER)
)
# Anywhere in the message, since a squash merge lists the messages of all its commits.
_RUN = re.compile(rf"^ *{RUN_TRAILER}: (\S+)", re.MULTILINE)
_REVERTS = re.compile(r"^This reverts commit ([0-9a-f]+)", re.MULTILINE)


class Landed(NamedTuple):
    runs: dict[str, str]  # each with its commit
    reverted: set[str]  # commits


def landed_on(repo: Repo, commit: str, records: Mapping[str, Record]) -> Landed:
    since = datetime.fromisoformat(min(each.created for each in records.values())) - timedelta(days=1)
    searches = (f"--grep=^ *{RUN_TRAILER}: ", "--grep=^This reverts commit ")
    log = repo.git(
        "log", "-z", "--topo-order", f"--since={since}", *searches, "--format=%H%n%B", commit, "--"
    )
    found = Landed({}, taken_back(repo))
    undone: set[str | None] = set()  # by run too, since a rebase gives the commits other ids
    for entry in split(log):  # newest first
        each, _, message = entry.partition("\n")
        runs = _RUN.findall(message)
        if each in found.reverted or undone.intersection(runs):
            undone.difference_update(runs)
            continue
        found.reverted.update(_REVERTS.findall(message))
        for run in runs:
            found.runs[run] = each
            if run in records and records[run].kind == "undo":
                undone.add(records[run].parent)
    return found


def trailers(repo: Repo, *revisions: str) -> list[Sequence[str]]:
    """The commit, the run and the verdict of each commit that names a run."""
    options = ("-z", "--ignore-missing", f"--grep=^{RUN_TRAILER}: ", f"--format=%H%n{TRAILER_FIELDS}")
    return [entry.split("\n") for entry in split(repo.git("log", *options, *revisions, "--"))]


def taken_back(repo: Repo) -> set[str]:
    """Commits that name a run and do not count as its landing.

    A commit made from the index of a killed landing holds the old files, and so reverts the change.
    """
    return set(taken_back_file(repo).read_text().split()) if taken_back_file(repo).exists() else set()


def taken_back_file(repo: Repo) -> Path:
    return repo.home / "taken-back"
