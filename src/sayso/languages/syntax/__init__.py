"""What holds for the syntax trees of every language."""
