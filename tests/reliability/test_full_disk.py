"""A real full disk: a small tmpfs in a mount namespace of the test's own."""

import shutil
import subprocess

import pytest

UNSHARE = ["unshare", "--map-root-user", "--mount"]
FILL = "cat /dev/zero > ../filler 2>/dev/null"
RUN = (
    'sayso run -m "Fix add" ../handoff.md ../status.md >/dev/null; echo $?; grep -ho "State: .*" ../status.md'
)


@pytest.fixture
def on_small_disk(fixing):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("needs a mount namespace")

    def run(script):
        start = "mkdir disk && mount -t tmpfs -o size=2m none disk && cp -a repo disk && cd disk/repo || exit"
        done = subprocess.run(
            [*UNSHARE, "sh", "-c", f"{start}\n{script}"], cwd=fixing.folder, capture_output=True, text=True
        )
        return done.stdout.splitlines()

    return run


def test_a_launch_is_refused_and_no_older_status_stands(fixing, on_small_disk):
    older = r"printf '# Status\n\n- State: completed\n' > ../status.md"
    lines = on_small_disk(f"{older}; {FILL}; {RUN}; grep -c 'No space left' ../status.md")

    assert lines == ["64", "State: failed", "1"]
    assert not fixing.calls()


def test_a_turn_that_fills_the_disk_ends_the_run_and_can_be_undone_later(fixing, on_small_disk):
    fixing.agent((f"{fixing.edit}; {FILL}", fixing.claim))
    undo = "rm ../filler; sayso undo last --all >/dev/null"

    lines = on_small_disk(f"{RUN}; git status --short | wc -l; {undo}; git status --short | wc -l")

    assert lines == ["4", "State: failed", "3", "0"]
