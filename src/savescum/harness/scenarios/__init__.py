"""Saved positions with checks, which test skills and guards. See docs/scenarios.md."""
