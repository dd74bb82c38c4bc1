"""Traces: a game's screen, hidden state and random numbers at every key. See docs/trace.md."""
