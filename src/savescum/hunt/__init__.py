"""Find, shrink and explain faults of the game. See docs/fuzzing.md."""
