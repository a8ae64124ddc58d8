import os

import pytest

from sayso.git.core import settings
from sayso.mcp.limits import require_committed_setup
from sayso.model.errors import UsageError


def test_looking_at_the_config_runs_no_filter_that_an_agent_planted(project):
    project.commit({"sayso.yaml": "worktree: {setup: aaaa}\n", ".gitattributes": "* filter=theirs\n"})
    planted = {"filter.theirs.clean": f"touch {project.folder}/ran; cat"}
    project.git("config", *planted.keys(), *planted.values())
    settings.distrust(project.repo, planted)
    project.write({"sayso.yaml": "worktree: {setup: bbbb}\n"})  # the same size, so git must read it
    os.utime(project.root / "sayso.yaml", (1, 1))

    with pytest.raises(UsageError, match="must commit"):
        require_committed_setup()
    assert not (project.folder / "ran").exists()
