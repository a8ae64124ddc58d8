"""What every agent in its own interactive program needs: tmux, hooks and transcripts."""
