"""Trees that sayso makes: scratch folders and worktrees."""
