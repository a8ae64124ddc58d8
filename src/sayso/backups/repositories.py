"""The history of a repository that lies inside the working tree."""

import re

from sayso.backups import contents
from sayso.backups.manifest import Backup
from sayso.git.core.repo import Repo, call

_OWN_REFS = ("refs/heads/", "refs/tags/", "refs/stash", "HEAD")  # a remote holds what its refs name
_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")


def lost_history(repo: Repo, git_folder: str, backup: Backup) -> bool:
    """Whether a commit that the repository had at the time of the backup is on none of its refs now."""
    if f"{git_folder}/HEAD" not in backup.files:
        return False
    place = repo.root / git_folder
    if not (place / "HEAD").is_file():
        return True
    tips = "".join(f"{tip}\n" for tip in _tips(repo, git_folder, backup))
    # With no protocol allowed, a partial clone cannot go and fetch what it misses.
    command = (
        "-c",
        "protocol.allow=never",
        f"--git-dir={place}",
        "rev-list",
        "-1",
        "--stdin",
        "--not",
        "--all",
    )
    unheld = call(repo.root, *command, stdin=tips.encode())
    return bool(unheld.returncode or unheld.stdout)


def _tips(repo: Repo, git_folder: str, backup: Backup) -> set[str]:
    def text(path: str) -> str:
        file = backup.files.get(path)
        if not (file and file.content and contents.is_intact(repo, file.content)):
            return ""
        return (contents.folder(repo) / file.content).read_text(errors="replace")

    refs = {}
    for line in text(f"{git_folder}/packed-refs").splitlines():
        target, _, name = line.partition(" ")
        refs[name] = target
    for path in backup.files:
        if path.startswith(tuple(f"{git_folder}/{start}" for start in _OWN_REFS)):
            refs[path.removeprefix(f"{git_folder}/")] = text(path).strip()
    return {tip for name, tip in refs.items() if name.startswith(_OWN_REFS) and _OBJECT_ID.fullmatch(tip)}
