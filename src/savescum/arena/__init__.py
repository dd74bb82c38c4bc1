"""Evaluate bots, and compare the results. See docs/evaluate.md."""
