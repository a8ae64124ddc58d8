"""The agent programs, one module each."""
