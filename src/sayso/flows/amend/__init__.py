"""Giving a finished run a new verdict, in place: by a challenge, or by judging its change again."""
