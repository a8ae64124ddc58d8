"""Judging work that is already there, and measuring a run again."""
