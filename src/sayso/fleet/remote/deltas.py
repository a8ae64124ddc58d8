"""A snapshot on its way between machines: how it differs from the base commit, as a commit would hold that.

A snapshot has the raw bytes of a file that a filter encrypts, and the files of submodules. Neither may reach
the remote, so the receiver makes them again with its own filters and its own submodules.
"""

from collections.abc import Collection
from functools import cached_property
from tempfile import TemporaryDirectory

from msgspec import Struct

from sayso.git.core import commits, conversions, settings, trees
from sayso.git.core.repo import Repo, join, named, split
from sayso.git.snapshot import scan, snapshots
from sayso.model.errors import RunError
from sayso.model.snapshot import Snapshot

_CONCEAL_NOTHING = ("unspecified", "unset", "set", "lfs")  # values of the `filter` attribute


class Part(Struct):
    tree: str
    paths: list[str]  # to take from it, or to delete where it lacks them


class Delta(Struct):
    tree: str  # the snapshot's on the worker. It does not travel.
    converted: list[str]  # where a checkout of the base differs from the commit
    plain: Part
    filtered: list[Part]  # as `git add` stores them

    @property
    def parts(self) -> list[Part]:
        return [self.plain, *self.filtered]


class Base:
    """The commit that a task starts from, which both machines have."""

    def __init__(self, repo: Repo, commit: str) -> None:
        self.repo, self.commit = repo, commit

    @cached_property
    def _now(self) -> Snapshot:
        return snapshots.take(self.repo)

    def _checked_out(self, commit: str) -> str:
        return snapshots.of_commit(self.repo, commit, beside=self._now).tree

    @cached_property
    def raw_tree(self) -> str:
        return self._checked_out(self.commit)

    def delta(self, snapshot: Snapshot, start: Snapshot) -> Delta:
        """Less the files that were ignored at the run's `start`, such as a `.env` from `worktree.copy`."""
        repo = self.repo
        differing = trees.differences(repo, self.raw_tree, snapshot.tree)
        added = [path for path, (old, _) in differing.items() if old is None]
        ignored = scan.ignored_then(repo, start, added)
        edits = {path: new for path, (_, new) in differing.items() if path not in ignored}
        rules = {path: new for path, new in edits.items() if path.rpartition("/")[2] == ".gitattributes"}
        filtered = []
        # The base's rules go first, so that taking a rule away does not send its file in the clear.
        for tree, with_rules in ((self.commit, {}), (snapshot.tree, rules)):
            if paths := concealed(repo, tree, [path for path, new in edits.items() if new]):
                files = with_rules | {path: edits.pop(path) for path in paths}
                filtered.append(Part(conversions.cleaned(repo, self.commit, files), paths))
        present = {path: new for path, new in edits.items() if new}
        plain = trees.edit(repo, trees.empty(trees.is_sha256(self.commit)), present)
        converted = list(trees.differences(repo, self.commit, self.raw_tree))
        return Delta(snapshot.tree, converted, Part(plain, list(edits)), filtered)

    def rebuild(self, delta: Delta) -> str:
        """The snapshot's tree, as this machine would hold it."""
        repo, tree = self.repo, self.commit
        if delta.converted:
            tree = trees.compose(repo, tree, take=(self.raw_tree, delta.converted))
        tree = trees.compose(repo, tree, take=(delta.plain.tree, delta.plain.paths))
        for part in delta.filtered:
            raw = self._checked_out(commits.commit_tree(repo, part.tree, [self.commit], "Filtered files"))
            if lacking := set(part.paths) - trees.entries(repo, raw, part.paths).keys():
                raise RunError(f"{named(lacking)} is outside this sparse checkout, or too big to keep")
            tree = trees.compose(repo, tree, take=(raw, part.paths))
        return tree


def concealed(repo: Repo, tree: str, paths: Collection[str]) -> list[str]:
    """Those of the paths that the tree's attributes put through a filter, other than Git LFS."""
    if not paths:
        return []
    with TemporaryDirectory(prefix="sayso-") as folder:
        env = {"GIT_INDEX_FILE": f"{folder}/index", **settings.as_environment({"core.splitIndex": "false"})}
        repo.git("read-tree", tree, env=env)
        fields = split(
            repo.git("check-attr", "--cached", "-z", "--stdin", "filter", stdin=join(paths), env=env)
        )
    drivers = zip(fields[::3], fields[2::3], strict=True)
    return [path for path, driver in drivers if driver not in _CONCEAL_NOTHING]
