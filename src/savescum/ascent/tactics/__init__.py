"""Tactics turn one intention into keys. Each is a function from a Situation to Moves."""
