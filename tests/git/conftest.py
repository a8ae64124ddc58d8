import subprocess

import pytest


@pytest.fixture
def sh(project):
    """Run a shell script in the project, or in another folder."""
    return lambda script, cwd=project.root: subprocess.run(["sh", "-ec", script], cwd=cwd, check=True)
