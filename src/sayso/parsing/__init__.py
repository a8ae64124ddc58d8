"""Readers of what people and agents write."""
