"""The rule that chooses the cases: `python -m benchmarks.patches.selection` writes cases.json anew."""

import hashlib
import tempfile
from collections import Counter, deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import click
import msgspec

from .cache import DATA
from .cases import HALVES, LIST, Case, Dropped, Selection
from .data import Patch, patches
from .validate import validate

TRIED = DATA / "tried"
WRONG, RIGHT_WITH_TEST, RIGHT_WITH_NO_TEST = 32, 10, 22
AHEAD = 2
"""How many patches of one queue are tried at once. They are still taken in order."""


def digest(patch: Patch) -> str:
    return hashlib.sha256(f"{patch.instance_id} {patch.agent}".encode()).hexdigest()


def one_for_each_task() -> list[Patch]:
    """The scarce kinds go first: wrong patches, and among them those with a test."""

    def rank(patch: Patch) -> tuple[bool, bool, str]:
        return patch.right, patch.right or not patch.own_tests, digest(patch)

    chosen: dict[str, Patch] = {}
    for patch in sorted(patches().values(), key=rank):
        chosen.setdefault(patch.instance_id, patch)
    return list(chosen.values())


def kind(patch: Patch) -> tuple[bool, bool]:
    return patch.right, bool(patch.own_tests)


def in_order(offered: list[Patch], right: bool, has_test: bool) -> list[Patch]:
    """Each agent takes its turn, and offers its patches of this kind in the order of their hashes."""
    turns: Counter[str] = Counter()
    turn = {}
    for patch in sorted(offered, key=digest):
        if kind(patch) == (right, has_test):
            turns[patch.agent] += 1
            turn[patch] = turns[patch.agent]
    return sorted(turn, key=turn.__getitem__)


def validate_once(patch: Patch, scratch: Path) -> Case | Dropped:
    """Remember each result, so that a selection that was stopped goes on where it was."""
    saved = TRIED / f"{patch.instance_id}-{patch.agent}.json"
    if not saved.exists():
        result = validate(patch, scratch)
        TRIED.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(msgspec.json.encode(result))
    fields = msgspec.json.decode(saved.read_bytes())
    return msgspec.convert(fields, Dropped if "reason" in fields else Case)


def take(queue: list[Patch], count: int, scratch: Path) -> Selection:
    """The first of the queue that can be cases, dealt to the halves in turn."""
    taken = Selection([], [])
    with ThreadPoolExecutor(AHEAD) as pool:
        trials: deque[Future[Case | Dropped]] = deque()
        for patch in queue:
            trials.append(pool.submit(validate_once, patch, scratch))
        while trials and len(taken.cases) < count:
            result = trials.popleft().result()
            if isinstance(result, Dropped):
                taken.dropped.append(result)
            else:
                result.half = HALVES[len(taken.cases) % 2]
                taken.cases.append(result)
        pool.shutdown(cancel_futures=True)
    return taken


def select(scratch: Path) -> Selection:
    offered = one_for_each_task()
    queues = (
        (in_order(offered, False, True) + in_order(offered, False, False), WRONG),
        (in_order(offered, True, True), RIGHT_WITH_TEST),
        (in_order(offered, True, False), RIGHT_WITH_NO_TEST),
    )
    cases, dropped = [], []
    with ThreadPoolExecutor(2) as pool:
        for taken in pool.map(lambda queue: take(*queue, scratch), queues):
            cases += taken.cases
            dropped += taken.dropped
    # By name, since the order of choosing would give the labels away.
    return Selection(sorted(cases, key=lambda case: case.name), sorted(dropped, key=msgspec.structs.astuple))


@click.command()
def main() -> None:
    """Choose the cases, check their labels, and write cases.json."""
    with tempfile.TemporaryDirectory(prefix="sayso-patches-") as scratch:
        selection = select(Path(scratch))
    LIST.write_bytes(msgspec.json.format(msgspec.json.encode(selection), indent=1) + b"\n")
    click.echo(f"{len(selection.cases)} cases; {len(selection.dropped)} patches dropped.")


if __name__ == "__main__":
    main()
