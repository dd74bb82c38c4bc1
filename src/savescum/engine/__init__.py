"""The real game with snapshots, and the run files that describe it."""
