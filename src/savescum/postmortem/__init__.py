"""Rewind lost games, to find what would have saved the hero. See docs/postmortem.md."""
