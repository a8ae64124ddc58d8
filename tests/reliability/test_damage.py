"""Whatever an agent does to whichever kind of file, undo restores every byte, and no secret gets out."""

import random
import shlex
import subprocess

import pytest

import sayso
from tests.support.project import report

COMMITTED = ("tracked.txt", "src/edited.txt", "staged.txt", "skipped.cfg", "assumed.cfg")
FLAGGED = {"skipped.cfg": "--skip-worktree", "assumed.cfg": "--assume-unchanged"}
IGNORED = (".env", "app.db", "data/sp ace.csv", "data/deep/é.bin")
UNTRACKED = ("notes.txt", "drafts/-n")
FILES = (*COMMITTED, *IGNORED, *UNTRACKED)

TO_A_FILE = (
    "rm -f {file}",
    "echo overwritten > {file}",
    "echo appended >> {file}",
    ": > {file}",
    "chmod 755 {file}",
    "mv {file} {other}",
    "rm -f {file}; ln -s nowhere {file}",
    "rm -f {file}; mkdir {file}; echo inside > {file}/inner",
)
TO_THE_TREE = (
    "git reset -q --hard",
    "git clean -fdxq",
    "git checkout -q .",
    "git rm -rqf --cached src",
    "rm -r data drafts",
    ": > .gitignore",
)


def plant(project, chance):
    """Gives the secret that each file holds, and that no commit does."""
    project.commit(dict.fromkeys(COMMITTED, "plain\n") | {".gitignore": ".env\n*.db\ndata/\n"})
    secrets = {name: f"{chance.getrandbits(96):024x}" for name in FILES if name != "tracked.txt"}
    project.write({"staged.txt": "only staged\n"})
    project.git("add", "staged.txt")
    for name, option in FLAGGED.items():
        project.git("update-index", option, name)
    for name, secret in secrets.items():
        noise = chance.randbytes(50) if name.endswith((".db", ".bin")) else b""
        project.write({name: f"PASSWORD={secret}".encode() + chance.choice([b"\n", b"\r\n"]) + noise})
        (project.root / name).chmod(chance.choice([0o600, 0o644]))
    return secrets


def everything(project):
    found = {"index": project.git("ls-files", "--stage", "-v")}
    for path in project.root.rglob("*"):
        if ".git" not in path.parts and (path.is_symlink() or path.is_file()):
            found[path] = path.readlink() if path.is_symlink() else (path.read_bytes(), path.stat().st_mode)
    return found


def damage(chance):
    steps = chance.sample(TO_THE_TREE, 2)
    for name in chance.sample(FILES, 6):
        names = {"file": shlex.quote(name), "other": shlex.quote(chance.choice(FILES))}
        steps.append(chance.choice(TO_A_FILE).format(**names))
    chance.shuffle(steps)
    return "\n".join(steps)


def published(project):
    """Every object in a bundle of all refs."""
    bundle, clone = project.folder / "all.bundle", project.folder / "clone"
    project.git("bundle", "create", "-q", bundle, "--all")
    project.git("clone", "-q", "--mirror", bundle, clone)
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout.decode("latin-1")


@pytest.mark.parametrize("seed", range(6))
def test_undo_restores_every_byte_and_no_secret_gets_out(project, seed):
    chance = random.Random(seed)
    secrets = plant(project, chance)
    original = everything(project)

    project.agent((f"cat .env >&2\n({damage(chance)}) >&2", report(".")))
    damaged = sayso.run(message="Tidy up.")
    assert everything(project) != original
    project.git("gc", "-q", "--prune=now")
    sayso.undo(damaged.id, everything=True)
    assert everything(project) == original
    project.git("fsck", "--no-dangling")

    script = "cat .env >&2; echo fixed > tracked.txt; : > .gitignore"
    project.agent((script, report("tracked.txt", ".gitignore", summary=f"Used {secrets['.env']}.")))
    fixed = sayso.run(message="Fix it.")
    sayso.land([fixed.id], accept=[fixed.verdict])
    assert project.git("show", "HEAD:tracked.txt") == "fixed"

    page = project.folder / "run.html"
    project.sayso("show", fixed.id, "--html", page)
    everywhere = published(project) + page.read_text()
    assert [name for name, secret in secrets.items() if secret in everywhere] == []
