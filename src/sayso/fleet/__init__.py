"""Batches, workers and the GitHub poller."""
