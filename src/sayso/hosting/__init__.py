"""Interactive agents in tmux, their hooks and trust."""
