"""The rules that turn evidence into a verdict."""
