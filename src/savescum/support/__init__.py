"""Plumbing that knows nothing of NetHack: files, text, processes, SQLite and statistics."""
