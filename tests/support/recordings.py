"""Run folders as earlier releases wrote them, put back into a repository."""

import subprocess
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
# These stand for the folder around the repository, the user's home and GitHub's address.
PLACE, HOME, GITHUB = "/srv/project", "/home/user", "https://github.invalid"


def restore(recording, project, github_url=GITHUB):
    for command, name in ((["unpack-objects", "-q"], "objects.pack"), (["update-ref", "--stdin"], "refs")):
        subprocess.run(["git", *command], input=(recording / name).read_bytes(), cwd=project.root, check=True)
    if (private := recording / "store.pack").exists():
        project.repo.git("unpack-objects", "-q", stdin=private.read_bytes(), env=project.repo.make_store())
    project.git("read-tree", "--reset", "-u", "HEAD")
    for path in filter(Path.is_file, (recording / "sayso").rglob("*")):
        text = path.read_text()
        for stand_in, real in {HOME: Path.home(), PLACE: project.folder, GITHUB: github_url}.items():
            text = text.replace(stand_in, str(real))
        project.write({f".git/{path.relative_to(recording)}": text})
