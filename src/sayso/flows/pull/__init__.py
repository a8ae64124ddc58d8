"""Getting a run's change into a pull request."""
