"""Runs on disk: the journal, its steps and the store."""
