"""From a change and what its checks did, to a verdict."""
