"""Getting a run's change onto the current branch."""
