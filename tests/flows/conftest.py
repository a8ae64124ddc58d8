import pytest


@pytest.fixture
def greeting(project):
    """A project whose one check fails until `hello.txt` says hello."""
    task = "Do: greet.\nVerify: grep -qx hello hello.txt\n"
    project.commit({"hello.txt": "bye\n", "other.txt": "other\n", "task.md": task})
    return project
