"""Confinement of the code that an agent wrote."""
