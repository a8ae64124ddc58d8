"""Delegating: `flow` tells the story, and the other modules are its parts."""
