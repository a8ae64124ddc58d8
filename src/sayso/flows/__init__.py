"""What each kind of run does, as a story of steps."""
