"""Run folders as earlier releases wrote them, put back into a repository."""

import subprocess
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
PLACE = "/srv/project"  # stands for the folder around the repository


def restore(recording, project):
    for command, name in ((["unpack-objects", "-q"], "objects.pack"), (["update-ref", "--stdin"], "refs")):
        subprocess.run(["git", *command], input=(recording / name).read_bytes(), cwd=project.root, check=True)
    project.git("read-tree", "--reset", "-u", "HEAD")
    for path in (recording / "sayso").rglob("*"):
        if path.is_file():
            text = path.read_text().replace(PLACE, str(project.folder))
            project.write({f".git/{path.relative_to(recording)}": text})
