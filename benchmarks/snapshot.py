"""One snapshot after an edit, against `git status`."""

import itertools
from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Row, medians, ms, repository, sh, workbench
from sayso.git.core.repo import Repo
from sayso.git.snapshot import snapshots

_edits = itertools.count()


def edit_and_take(repo: Repo) -> None:
    (repo.root / "part0/file0.txt").write_text(f"edit {next(_edits)}\n")
    snapshots.take(repo, "refs/sayso/benchmark/snapshot")


def rows() -> Iterator[Row]:
    for files in (20_000, 100_000):
        with workbench() as folder:
            repo = Repo.discover(repository(folder / "repo", files))
            status, taken = medians(
                partial(sh, "git", "status", cwd=repo.root), partial(edit_and_take, repo), rounds=15
            )
            what = f"one snapshot after an edit at {files:,} files, against `git status`"
            yield Row(what, taken / status, 1.5, f"{ms(taken)} / {ms(status)}")
