"""Typed records, and errors that carry their exit code."""
