"""Keeping what the user edits between two stretches of an agent's work out of the agent's change."""

from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from sayso.git.core import diffs, trees
from sayso.git.core.repo import Repo, call
from sayso.git.snapshot import snapshots
from sayso.model.snapshot import Snapshot
from sayso.runs.run import Run


def carry_start(run: Run, name: str, first: Snapshot, after: Snapshot, now: Snapshot) -> Snapshot:
    """The tree `now` as it would be without the agent's change from `first` to `after`."""

    def compose() -> Snapshot:
        repo = run.repo
        agents = {change.path for change in diffs.changes(repo, first, after)}
        shared = agents & {change.path for change in diffs.changes(repo, after, now)}
        versions = [
            trees.read(repo, each.tree, sorted(shared)) if shared else {} for each in (now, after, first)
        ]
        merged = {path: _merge(repo, [version.get(path) for version in versions]) for path in shared}
        shared = {path for path in shared if versions[0].get(path) != versions[2].get(path)}  # not put back
        separated = {path: content for path, content in merged.items() if content is not None}
        if tangled := shared - separated.keys():  # holds work of both, so undo must not take it unasked
            run.note(doubtful=sorted(tangled.union(run.record.doubtful)))
        tree = trees.compose(repo, now.tree, take=(first.tree, agents), write=separated)
        large = {path: mark for path, mark in now.large.items() if path not in agents}
        large |= {path: mark for path, mark in first.large.items() if path in agents}
        snapshots.pin(repo, {f"refs/sayso/{run.id}/{name}": tree})
        return replace(now, tree=tree, large=large)

    return run.step("snapshot", f"snapshot/{name}", Snapshot, compose)


def _merge(repo: Repo, versions: list[bytes | None]) -> bytes | None:
    """git's three-way merge of ours, base and theirs, or None where they conflict."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, content in zip(files, versions, strict=True):
            if content is None:
                return None
            file.write_bytes(content)
        merged = call(repo.root, "merge-file", "--stdout", *map(str, files))
    return None if merged.returncode else merged.stdout
