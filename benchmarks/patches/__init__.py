"""Real agents' published patches, judged with and without the challenge."""
