"""Copies of what no snapshot holds: ignored and large files, nested repositories, a merge in progress."""
