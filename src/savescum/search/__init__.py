"""A search through timelines that knows nothing of NetHack."""
