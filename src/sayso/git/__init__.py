"""Repositories, snapshots, worktrees and scratch trees."""
