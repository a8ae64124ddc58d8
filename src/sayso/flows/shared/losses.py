"""What a run did to the user's data that its diff does not show."""

from collections.abc import Collection, Iterator

from sayso.backups import contents, manifest, operations, repositories
from sayso.backups.manifest import Backup, File
from sayso.files import storable
from sayso.flows.shared import uncommitted
from sayso.flows.shared.containment import is_editor_noise
from sayso.git.core.repo import Repo, named
from sayso.model.findings import finding
from sayso.model.snapshot import Fate, Loss, Snapshot
from sayso.runs.run import Run


def of_run(run: Run, before: Snapshot, after: Snapshot, own: Collection[str] = ()) -> list[Loss]:
    """Less the paths `own`, which sayso writes, and those that an editor does."""
    if run.took("worktree"):  # a new worktree holds nothing of the user's but copies
        return []
    found = []
    for loss in between(run.repo, before, after):
        if loss.kind == "work" and run.record.kind == "check":
            continue  # in a conversation, uncommitted lines are as often the agent's own last try
        if loss.path not in own and not is_editor_noise(run.config, loss.path):
            found.append(loss)
    return found


def note_unjudged(run: Run) -> None:
    """Name on the record what a run destroyed before it was cut short."""
    record = run.record
    if record.kind not in ("task", "delegate") or not (record.before and record.after):
        return
    if paths := {loss.path for loss in of_run(run, record.before, record.after) if loss.destroys}:
        message = f"The run deleted or overwrote what git does not keep: {named(paths)}."
        note = finding("data-changed", message, command=f"sayso undo {run.id}")
        run.note(findings=[*record.findings, note])


def between(repo: Repo, before: Snapshot, after: Snapshot) -> list[Loss]:
    return [
        *uncommitted.lost_work(repo, before, after),
        *uncommitted.lost_staging(repo, before, after),
        *in_backups(repo, before, after),
    ]


def in_backups(repo: Repo, before: Snapshot, after: Snapshot) -> list[Loss]:
    old, new = manifest.load(repo, before.backup), manifest.load(repo, after.backup)
    if old is None or new is None or before.backup == after.backup:
        return []
    changed = [path for path in manifest.changed_paths(old, new) if path in old.files]
    found = list(_files(repo, old, new, [path for path in changed if not manifest.repository_of(path)]))
    for root in old.crowded:
        if root not in (*old.outputs, *new.crowded) and not any(p.startswith(f"{root}/") for p in new.files):
            found.append(Loss("file", storable(root), "deleted", kept=False))
    for git_folder in sorted(set(filter(None, map(manifest.repository_of, changed)))):
        if not _is_output(old, git_folder) and repositories.lost_history(repo, git_folder, old):
            kept = all(file.kept for path, file in old.files.items() if path.startswith(f"{git_folder}/"))
            found.append(Loss("repository", storable(git_folder), "deleted", kept=kept))
    operation = operations.name_of(old.operation)
    if operation and not new.operation:
        how: Fate = "aborted" if operations.was_aborted(repo, old, before, after) else "finished"
        found.append(Loss("operation", operation, how))
    return found


def _is_output(backup: Backup, path: str) -> bool:
    return path.startswith(tuple(f"{root}/" for root in backup.outputs))


def _files(repo: Repo, old: Backup, new: Backup, paths: list[str]) -> Iterator[Loss]:
    surviving = {file.content for file in new.files.values() if file.content}
    for path in paths:
        if _is_output(old, path):
            continue
        was, now = old.files[path], new.files.get(path)
        loss = Loss("file", storable(path), "overwritten" if now else "deleted", kept=was.kept)
        if was.link is not None or not was.size or was.content in surviving:
            loss.how = "changed" if now else "removed"  # nothing that it held is gone
        elif now and not _loses_content(repo, was, now):
            loss.how = "changed"
        yield loss


def _loses_content(repo: Repo, was: File, now: File) -> bool:
    from sayso.backups import overwrites

    if not (was.content and now.content):
        return now.size < was.size
    old, new = contents.folder(repo) / was.content, contents.folder(repo) / now.content
    return not (old.exists() and new.exists()) or overwrites.loses_content(old, new)
