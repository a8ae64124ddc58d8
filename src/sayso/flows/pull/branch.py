"""The commits of a pull request's branch. It only ever grows, so nothing that people pushed is lost.

What the branch holds is read from the branch itself, and so is right after a kill at any point.
"""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from sayso.flows.land import messages
from sayso.flows.land.changes import Candidate, History
from sayso.flows.land.committing import Committer
from sayso.flows.land.log import TRAILER_FIELDS
from sayso.flows.land.options import Options
from sayso.flows.land.resolve import Additions
from sayso.flows.task.update import TOOK_IN
from sayso.git.core import commits, merges, store, trees
from sayso.git.core.merges import Conflict
from sayso.git.core.repo import Repo, named, split
from sayso.model.errors import SaysoError
from sayso.model.record import Record


class Pushed(NamedTuple):
    """A branch as the remote has it."""

    tip: str
    run: Record  # the latest whose change it holds
    verdict: str  # that it had then
    base: str  # the commit of the base that it stands on
    others: list[str]  # the commits that people added


class _Commit(NamedTuple):
    id: str
    parents: str
    run: str
    verdict: str


class ConflictWithPeople(Conflict):
    def __init__(self, paths: list[str], additions: Additions) -> None:
        super().__init__(paths, f"it conflicts with what people pushed to its branch, in {named(paths)}")
        self.additions = additions


def read(repo: Repo, tip: str, base: str, thread: list[Record]) -> Pushed:
    runs = {record.id: record for record in thread}
    fields = f"%H%n%P%n{TRAILER_FIELDS}"
    listing = repo.git("log", "-z", "--first-parent", f"--format={fields}", f"{base}..{tip}", "--")
    log = [_Commit(*entry.split("\n")) for entry in split(listing)]
    own = [commit for commit in log if commit.run in runs]
    if not own:
        raise SaysoError("its branch on the remote holds no commit of this run; delete that branch first")
    last_merge = next((commit for commit in own if " " in commit.parents), own[-1])
    stands_on = last_merge.parents.split()[-1]
    shared = repo.query("merge-base", tip, base)
    if shared and repo.is_ancestor(stands_on, shared):  # someone else may have merged the base in
        stands_on = shared
    judged = _taken_in(repo, thread)
    others = [commit.id for commit in log[: log.index(own[-1])] if commit not in own]
    others = [commit for commit in others if not (judged and repo.is_ancestor(commit, judged))]
    return Pushed(tip, runs[own[0].run], own[0].verdict, stands_on, others)


def note_pushed(repo: Repo, candidate: Candidate) -> None:
    """A run's change may be amended in place, so the next push must know what this one held."""
    store.pin(repo, {_pushed_tree(candidate.record): candidate.after.tree})


def as_merged(repo: Repo, tip: str, base: str) -> str | None:
    """The commit that merging the branch would give, or None if that conflicts."""
    if repo.is_ancestor(base, tip):
        return tip
    shared = repo.text("merge-base", tip, base)
    merged = merges.merge(repo, trees.of(repo, shared), trees.of(repo, base), trees.of(repo, tip))
    return None if merged.conflicts else commits.commit_tree(repo, merged.tree, [base, tip], "Merge")


class Builder(NamedTuple):
    history: History
    committer: Committer
    options: Options
    candidate: Candidate
    landed: Collection[str]  # the runs that the base holds

    def first_commit(self, base: str) -> str:
        """`base` itself, if that holds the change already."""
        repo, record = self.history.repo, self.candidate.record
        tree = self._change_on(base).clean()
        if tree == trees.of(repo, base):
            return base
        follow_up = any(each.id in self.landed for each in self.history.lineage(record))
        return self._commit(tree, [base], self.options.message or messages.of(repo, base, record, follow_up))

    def next_tip(self, pushed: Pushed, base: str, base_name: str) -> str:
        """The tip with what the run has added, and with the base merged in only where that is needed."""
        repo, record, tip = self.history.repo, self.candidate.record, pushed.tip
        held = self._held(pushed)
        assert pushed.run.before and record.before
        on_old_base = self._change_on(pushed.base, changelogs=True)
        if pushed.run.before.head == record.before.head and not on_old_base.conflicts:
            tree = self._with_additions(held, pushed, on_old_base.tree)
            if tree != trees.of(repo, tip):
                text = self.options.message or messages.of(repo, base, record, follow_up=True)
                tip = self._commit(tree, [tip], text)
            if repo.is_ancestor(pushed.base, base) and as_merged(repo, tip, base):
                return tip
        tree = self._with_additions(held, pushed, self._change_on(base).clean())
        if not repo.is_ancestor(base, tip):
            return self._commit(tree, [tip, base], f"Merge branch '{base_name}'")
        if tree == trees.of(repo, tip) and pushed.run.id == record.id:
            return tip
        return self._commit(tree, [tip], self.options.message or messages.of(repo, base, record, True))

    def _held(self, pushed: Pushed) -> str:
        """The tree of all on the branch that the run's work has accounted for. The rest is people's."""
        repo = self.history.repo
        thread = self.history.lineage(self.candidate.record)
        since = thread[: [each.id for each in thread].index(pushed.run.id)]
        if (taken := _taken_in(repo, since)) and repo.is_ancestor(taken, pushed.tip):
            return trees.of(repo, taken)
        before, after = self.history.change_of(pushed.run, self.landed)
        after = replace(after, tree=store.pinned(repo, _pushed_tree(pushed.run)) or after.tree)
        merged = commits.merge_change(repo, before, after, pushed.base, changelogs=True)
        if merged.conflicts:  # which someone has settled on the branch
            return commits.merge_change(repo, before, after, before.head).tree
        return merged.tree

    def _with_additions(self, held: str, pushed: Pushed, tree: str) -> str:
        repo = self.history.repo
        merged = merges.merge(repo, held, trees.of(repo, pushed.tip), tree, self.options.resolve)
        if merged.conflicts:
            without = commits.commit_tree(repo, held, [], "Without what people added")
            raise ConflictWithPeople(merged.conflicts, Additions(without, pushed.tip))
        return merged.tree

    def _change_on(self, base: str, changelogs: bool = False) -> merges.Merged:
        _, before, after, *_ = self.candidate
        return commits.merge_change(
            self.history.repo, before, after, base, changelogs or self.options.resolve
        )

    def _commit(self, tree: str, parents: list[str], text: str) -> str:
        record = self.candidate.record
        return self.committer.commit(record, tree, parents, text, messages.trailers_of(record))


def _taken_in(repo: Repo, runs: list[Record]) -> str | None:
    pins = (store.pinned(repo, f"refs/sayso/{run.id}/{TOOK_IN}") for run in runs if run.onto)
    return next(filter(None, pins), None)


def _pushed_tree(record: Record) -> str:
    return f"refs/sayso/{record.id}/pushed-tree"
