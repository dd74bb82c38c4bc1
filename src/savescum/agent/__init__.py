"""A harness for players that see only the terminal. See docs/agents.md."""
