"""Scripted agents in a temporary repository."""
