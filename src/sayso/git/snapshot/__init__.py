"""A working tree at one moment, and putting it back."""
