"""From what the user asked for to a review that is under way."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypedDict

from msgspec.structs import replace

from sayso.flows.review import code, plan
from sayso.flows.review.request import MAX_ROUNDS, ReviewRequest, reviewers
from sayso.flows.review.rounds import last_memory
from sayso.flows.shared.project import PathLike, Project, find_run
from sayso.git.core import diffs
from sayso.git.snapshot import snapshots
from sayso.model.errors import UsageError
from sayso.model.record import Record
from sayso.model.review import Subject
from sayso.parsing.paths import relative
from sayso.runs import lifecycle
from sayso.runs.pins import pinned
from sayso.runs.run import Watcher


class ReviewOptions(TypedDict, total=False):
    """`model` and `effort` are the critic's. `max_rounds` implies `loop`."""

    loop: bool
    max_rounds: int | None
    critic: str | None
    validator: str | None
    model: str | None
    effort: str | None
    validator_model: str | None
    validator_effort: str | None
    timeout: float | None
    worktree: bool
    background: bool
    cwd: PathLike | None
    watcher: Watcher | None


def of_plan(project: Project, file: PathLike, options: ReviewOptions) -> Record:
    path = project.path(file)
    plan.read_plan(path, UsageError)
    return _start(project, path.stem, _request(project, "plan", options, plan=str(path)), options)


def of_diff(project: Project, run: str | None, base: str | None, options: ReviewOptions) -> Record:
    from sayso.flows.check.flow import default_base

    if run and base:
        raise UsageError("give --base or a run, not both")
    if not run:
        base = base or default_base(project.repo)
        if not diffs.changes(
            project.repo, snapshots.of_commit(project.repo, base), snapshots.take(project.repo)
        ):
            raise UsageError(f"there is no change against {base} to review")
        return _start(project, "diff", _request(project, "diff", options, base=base), options)
    target = find_run(project.store, run)
    if not (target.changes and target.after):
        raise UsageError(f"run {target.id} has no change to review")
    task = Path(target.dir, "task.md")
    purpose = task.read_text(encoding="utf-8") if task.exists() else ""
    request = _request(project, "diff", options, before=target.before, after=target.after, purpose=purpose)
    # The reviewers read files too, so they must stand in the tree that the run left.
    request.isolated |= snapshots.take(project.repo).tree != target.after.tree
    return _start(project, target.title, request, options, parent=target.id)


def of_files(project: Project, paths: Sequence[PathLike], options: ReviewOptions) -> Record:
    patterns = [relative(str(project.path(path)), project.repo.root) for path in paths]
    now = snapshots.take(project.repo)
    for pattern in patterns or ["."]:
        if not code.in_scope(project.repo, now, [pattern]):
            raise UsageError(f"{pattern} holds no file of this repository that git does not ignore")
    return _start(project, "security", _request(project, "security", options, paths=patterns), options)


def resumed(project: Project, run: str, options: ReviewOptions) -> Record:
    parent = find_run(project.store, run)
    if parent.kind != "review" or parent.state != "failed":
        raise UsageError(f"run {parent.id} is not a review that stopped early")
    earlier = pinned(Path(parent.dir), "request", ReviewRequest)
    with closing(lifecycle.reopen(project.store, parent.id)) as stopped:
        memory = last_memory(stopped, earlier)
    kept: dict[str, Any] = {"max_rounds": earlier.rounds, "timeout": earlier.critic.timeout}
    for role, prefix, agent in (
        ("critic", "", earlier.critic),
        ("validator", "validator_", earlier.validator),
    ):
        if options.get(role) in (None, agent.name):
            kept |= {role: agent.name, f"{prefix}model": agent.model, f"{prefix}effort": agent.effort}
        elif memory:  # a thread does not carry over to another harness
            memory.threads.pop(role, None)
            memory.seen.pop(role, None)
    merged: Any = kept | {name: value for name, value in options.items() if value}
    chosen = _request(project, earlier.subject, merged)
    request = replace(
        earlier, critic=chosen.critic, validator=chosen.validator, rounds=chosen.rounds, resumed=memory
    )
    request.isolated |= chosen.isolated
    return _start(project, parent.title.removeprefix("review "), request, options, parent=parent.id)


def _request(project: Project, subject: Subject, options: ReviewOptions, **fields: Any) -> ReviewRequest:
    rounds = options.get("max_rounds")
    if rounds is not None and rounds < 1:
        raise UsageError("--max must be 1 or more")
    critic, validator = reviewers(
        project.config,
        options.get("critic"),
        options.get("validator"),
        model=options.get("model"),
        effort=options.get("effort"),
        validator_model=options.get("validator_model"),
        validator_effort=options.get("validator_effort"),
        timeout=options.get("timeout"),
    )
    return ReviewRequest(
        subject=subject,
        critic=critic,
        validator=validator,
        rounds=rounds or (MAX_ROUNDS if options.get("loop") else 1),
        isolated=options.get("worktree", False),
        **fields,
    )


def _start(
    project: Project, title: str, request: ReviewRequest, options: ReviewOptions, **fields: Any
) -> Record:
    if request.isolated:
        project.require_worktrees()
    if request.critic.name == request.validator.name:
        project.tell(f"{request.critic.name} takes both roles, in separate threads")
    background = options.get("background", False)
    return project.start("review", f"review {title}", request, background, agent=request.critic, **fields)
