"""A rename of case alone, on a disk that ignores case, as a Mac's does."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.tools import ROOT

# The mount is private to the test's processes, and goes with them.
ON_EXFAT = """
PATH=$PATH:/usr/sbin
truncate -s 200M "$0.img" && mkfs.exfat "$0.img" >/dev/null && device=$(losetup -f --show "$0.img") || exit
mount.exfat-fuse -o "uid=$OWNER" "$device" "$0" >/dev/null && setpriv --reuid="$OWNER" "$@"
umount "$0"; losetup -d "$device"
"""

STORY = """
import json, os, sys, sayso
from tests.support.project import Project, report

project = Project(sys.argv[1], "disk/repo")
os.environ["XDG_CACHE_HOME"] = f"{project.folder}/disk/cache"
os.chdir(project.root)
project.commit({"calc.py": "", "pkg/a.py": "", "check.py": "import calc", ".gitignore": "*.log"})
project.write({"pkg/MINE.LOG": "ignored"})
rename = "mv calc.py x; mv x Calc.py; mv pkg x; mv x Pkg"
project.agent((rename, report("calc.py", "Calc.py", "pkg", "Pkg")))

def listing():
    return sorted(str(path.relative_to(project.root)) for path in project.root.glob("[!.]*/*")) + sorted(
        name for name in os.listdir() if name.endswith(".py")
    )

task = "Verify: ls | grep -x Calc.py && ls | grep -x Pkg && test -f Pkg/a.py"
honest = sayso.run(message=task)
sayso.undo(honest.id)
undone = listing()
breaking = sayso.run(message=task, checks=[f"{sys.executable} check.py"])
sayso.undo(breaking.id)
(project.root / "pkg/MINE.LOG").unlink()
sayso.land([sayso.run(message=task, worktree=True).id])
landed = [*listing(), project.git("status", "--short")]
changed = sorted(each.path for each in honest.changes)
print(json.dumps([honest.verdict, changed, undone, breaking.verdict, landed]))
"""


def test_a_rename_of_case_is_judged_undone_and_landed(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    command = [sys.executable, "-c", STORY, str(tmp_path)]
    if not (tmp_path / "DISK").exists():
        if os.geteuid() and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode:
            pytest.skip("only root can mount a disk that ignores case")
        as_root = (
            ["sudo", "-nE", f"PATH={os.environ['PATH']}", f"HOME={os.environ['HOME']}"]
            if os.geteuid()
            else []
        )
        command = [*as_root, "unshare", "--mount", "sh", "-c", ON_EXFAT, str(disk), *command]

    env = os.environ | {"OWNER": str(os.geteuid())}
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=300)

    assert done.stdout, done.stderr
    assert json.loads(done.stdout) == [
        "proven",
        ["Calc.py", "Pkg/a.py", "calc.py", "pkg/a.py"],
        ["pkg/MINE.LOG", "pkg/a.py", "calc.py", "check.py"],
        "refuted",
        ["Pkg/a.py", "Calc.py", "check.py", ""],
    ]
