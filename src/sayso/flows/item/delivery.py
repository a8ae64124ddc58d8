"""From the default branch to a worktree, and from a judged tree to a pull request."""

from msgspec import Struct
from msgspec.structs import replace

from sayso import prompts
from sayso.flows.item.documents import Plan
from sayso.flows.item.implementation import Result
from sayso.flows.item.selection import Order
from sayso.flows.item.thread import Thread
from sayso.flows.land import messages
from sayso.flows.land.committing import Committer
from sayso.flows.shared import workspace
from sayso.git.core import commits, settings, trees
from sayso.git.core.repo import split
from sayso.git.scratch import worktrees
from sayso.git.snapshot import snapshots
from sayso.github import comments, description, evidence, pulls, remote
from sayso.github.remote import Remote
from sayso.github.repository import Pull
from sayso.masking import mask
from sayso.model.errors import RunError
from sayso.model.item import Gate
from sayso.model.snapshot import Snapshot


class Pushed(Struct):
    commit: str  # the branch's tip
    tree: str  # the worktree's files that it stands for


def open_worktree(thread: Thread, order: Order) -> Snapshot:
    """The item's own tree, from the default branch as GitHub has it: never the operator's unpushed work."""
    run = thread.run

    def fetch(_: str) -> str:
        run.note(agent=order.agent)
        return _remote(thread).fetch(thread.github.about().default_branch, f"refs/sayso/{run.id}/base")

    workspace.enter(run, isolated=True, base=thread.attempt("fetch", str, fetch))
    return run.snapshot("start")


def publish(
    thread: Thread, name: str, plan: Plan, start: Snapshot, result: Result, pushed: Pushed | None
) -> Pushed:
    """Push exactly what was judged and approved, and open the pull request or add to it."""
    run = thread.run
    assert start.head
    last = pushed or Pushed(start.head, start.tree)

    def commit(_: str) -> Pushed:
        return run.step("effect", f"{name}/commit", Pushed, lambda: _commit(thread, plan, result, last))

    made = thread.attempt(f"{name}/committed", Pushed, commit)

    def push(_: str) -> bool:
        if made.commit == start.head:
            raise RunError("nothing changed, so there is nothing to push")
        _remote(thread).push(made.commit, _branch(thread))
        thread.note(phase="pull request", commit=made.commit, verdict=result.verdict)
        return True

    if made.commit != last.commit or pushed is None:
        thread.attempt(f"{name}/push", bool, push)
    body = [*result.shown, evidence.footing(run.record, made.commit, list(plan.approved))]
    if pushed:
        if made.commit != last.commit:
            thread.attempt(f"{name}/describe", Pull, lambda _: _propose(thread, plan.order, start, body))
        thread.post(name, "### Updated" if made.commit != last.commit else "### Nothing was changed", *body)
    else:
        pull = thread.attempt(f"{name}/open", Pull, lambda _: _propose(thread, plan.order, start, body))
        thread.note(pull=pull.number, pull_url=pull.html_url)
        thread.post(name, f"The pull request is open: #{pull.number}", on=thread.item.number)
    return made


def await_feedback(thread: Thread, name: str, pushed: Pushed) -> str:
    if not thread.run.took(f"{name}/answer"):
        thread.note(phase="pull request")
    gate = Gate(kind="feedback", commands=["revise"], url=thread.item.pull_url or "")
    heard = thread.wait(name, gate, f"Pull request #{thread.item.pull} is open at {pushed.commit[:7]}")
    return prompts.render("item-feedback", words=f"On the pull request:\n\n{heard.text}", findings="")


def take_in_commits(thread: Thread, name: str, pushed: Pushed) -> Pushed:
    """Bring what people pushed to the branch into the worktree, so that the next push builds on it."""
    repo = thread.run.repo

    def take_in(_: str) -> Pushed:
        tip = _remote(thread).fetch(_branch(thread), f"refs/sayso/{thread.run.id}/theirs")
        patch = repo.git("diff-tree", "-p", "--binary", pushed.commit, tip)
        if not patch:
            return Pushed(tip, pushed.tree)
        theirs = repo.git("diff-tree", "-r", "-z", "--name-only", pushed.commit, tip)
        env = settings.without_planted_filters(repo)
        try:
            repo.git("apply", "--whitespace=nowarn", stdin=patch, env=env)
        except RunError:
            repo.git("apply", "--reverse", "--check", stdin=patch, env=env)  # a restart may find it applied
        now = thread.run.snapshot(name)
        paths = split(theirs)
        return Pushed(tip, trees.compose(repo, pushed.tree, take=(now.tree, paths)))

    return thread.attempt(name, Pushed, take_in)


def _commit(thread: Thread, plan: Plan, result: Result, last: Pushed) -> Pushed:
    run, item = thread.run, thread.item
    approved = {path: document.text.encode() for path, document in plan.approved.items()}
    tree = trees.compose(run.repo, result.after.tree, write=approved)
    if tree == last.tree:
        return last
    before, after = replace(result.before, tree=last.tree), replace(result.after, tree=tree)
    home, record = run.store.repo, replace(run.record, verdict=result.verdict)
    words = "Address review comments" if item.pull else comments.headline(plan.order.brief.title)
    text = messages.with_body(messages.styled(home, last.commit, mask(words), record), record)
    commit = Committer(home, run.folder, run.stopped).commit(
        record,
        commits.merge_change(run.repo, before, after, last.commit).clean(),
        [last.commit],
        f"{text}\n\nFor #{item.number}.",
        messages.trailers_of(record),
    )
    snapshots.pin(run.repo, {f"refs/sayso/{run.id}/pushed": commit, f"refs/sayso/{run.id}/pushed-tree": tree})
    return Pushed(commit, tree)


def _propose(thread: Thread, order: Order, start: Snapshot, shown: list[str]) -> Pull:
    run, number = thread.run, thread.item.number
    assert start.head
    link = f"Closes #{number}" if "implementation" in order.ticks.phases else f"For #{number}"
    sections = description.sections(run.record, link, [*shown, evidence.HOW_TO_REVIEW])
    if thread.item.pull:
        return pulls.update(thread.github, thread.github.pull(thread.item.pull), sections)
    base, template = thread.github.about().default_branch, description.template(run.repo, start.head)
    title = messages.styled(run.repo, start.head, mask(comments.headline(order.brief.title)), run.record)
    return pulls.open_or_update(
        thread.github, pulls.Proposal(_branch(thread), base, title, sections, template)
    )


def _branch(thread: Thread) -> str:
    return worktrees.branch_name(thread.run.id)


def _remote(thread: Thread) -> Remote:
    """Reached from the operator's checkout, never from the tree that the agent writes."""
    home = thread.run.store.repo
    env = remote.credentials(thread.run.config.github.api_url, thread.github.client.token)
    return Remote(home, remote.remote_for(home, thread.item.repo) or "origin", env)
