"""Judging work that is already there, from any agent or person."""

from collections.abc import Collection

from msgspec import Struct

from sayso.flows.shared.judging import Judging, outputs_in_tree
from sayso.git.core import diffs
from sayso.git.core.repo import Repo
from sayso.git.snapshot import snapshots
from sayso.model.errors import UsageError
from sayso.model.snapshot import Snapshot
from sayso.model.task import CheckPlan, Task
from sayso.model.verdict import Verdict
from sayso.runs.run import Run

_DEFAULT_BRANCHES = (
    "refs/remotes/origin/HEAD",
    *(
        f"{at}{name}"
        for name in ("main", "master", "trunk")
        for at in ("refs/remotes/origin/", "refs/heads/")
    ),
)


class CheckRequest(Struct, kw_only=True):
    task: Task
    plan: CheckPlan
    base: str | None = None  # a commit
    start: Snapshot | None = None  # in place of a commit: the tree before the work began
    answer: str | None = None  # the report, as written
    own: list[str] = []  # the task and the report, if they lie in the tree
    budget: float | None = None


def advance(run: Run) -> Verdict:
    request = run.request(CheckRequest)
    after = run.snapshot("after", since=request.start)
    before = run.step("snapshot", "snapshot/before", Snapshot, lambda: _starting_point(run, request, after))
    run.note(before=before, after=after)
    if request.answer is not None:
        from sayso.parsing.report import parse_report

        changed = {change.path for change in diffs.changes(run.repo, before, after)}
        run.note(report=parse_report(request.answer, run.repo.root, changed))
    judging = Judging(
        run, request.task, request.plan, before, None, budget=request.budget, own=tuple(request.own)
    )
    return judging.judge("check", after, run.record.report, None)


def _starting_point(run: Run, request: CheckRequest, after: Snapshot) -> Snapshot:
    ref = f"refs/sayso/{run.id}/before"
    if request.start:
        snapshots.pin(run.repo, {ref: request.start.tree})
        return request.start
    base = request.base or default_base(run.repo, after, [*request.own, *outputs_in_tree(run, "")])
    return snapshots.of_commit(run.repo, base, ref, beside=after)


def default_base(repo: Repo, now: Snapshot | None = None, own: Collection[str] = ()) -> str:
    """HEAD, or on a clean tree the commit where this branch left the default branch."""
    now = now or snapshots.take(repo)
    head = snapshots.of_commit(repo, "HEAD", beside=now)
    if any(change.path not in own for change in diffs.changes(repo, head, now)):
        return "HEAD"
    present = repo.text("for-each-ref", "--format=%(refname)", *_DEFAULT_BRANCHES).split()
    forks = [
        fork
        for name in _DEFAULT_BRANCHES
        if name in present and (fork := repo.query("merge-base", name, "HEAD"))
    ]
    if not forks and repo.text("rev-parse", "--is-shallow-repository") == "true":
        raise UsageError(
            "this shallow clone lacks the commit where the branch left the default branch; "
            "fetch both with `git fetch --unshallow`, or give --base"
        )
    if not forks or now.branch in ("main", "master", "trunk"):
        return next(iter(forks), "HEAD")  # on the default branch itself: what is not pushed yet
    # The local default branch may be ahead of the remote's, or behind it.
    return repo.text("merge-base", "--independent", *forks).split()[0]


def resolve_base(repo: Repo, base: str) -> str:
    """The commit to judge against. Where `base` has moved on since, its own new work is left out."""
    commit = repo.commit(base)
    if commit is None and base != "HEAD":
        raise UsageError(f"--base {base} is not a commit of this repository; a shallow clone may lack it")
    return (commit and repo.query("merge-base", commit, "HEAD")) or commit or base
