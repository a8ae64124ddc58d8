import pytest

from tests.support.project import BROKEN, FIXED, report


@pytest.fixture
def fixing(project):
    """A project whose agent edits, adds and deletes a file."""
    project.commit({"calc.py": BROKEN, "old.txt": "old\n", "sub/note.txt": "note\n"})
    project.edit = f"printf '{FIXED}' > calc.py; echo new > new.txt; rm -f old.txt"
    project.claim = report("calc.py", "new.txt", "old.txt")
    project.agent((project.edit, project.claim))
    project.outputs = project.folder / "out" / "handoff.md", project.folder / "out" / "status.md"
    return project
