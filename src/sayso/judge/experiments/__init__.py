"""Everything that a verdict runs."""
