"""Rules read what was observed, and give findings."""
