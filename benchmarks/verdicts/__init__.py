"""How often a judge catches a false "done", and how often it accuses honest work."""
