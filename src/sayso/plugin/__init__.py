"""Hooks that agents call."""
