"""Taking a run's change back."""
