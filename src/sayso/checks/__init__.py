"""Measurements: checks, test runners and cross runs."""
