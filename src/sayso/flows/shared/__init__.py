"""What several flows need."""
