"""Running an agent on a task."""
