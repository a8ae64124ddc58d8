"""What changed, and the role of each changed file."""
