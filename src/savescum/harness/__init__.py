"""Games for agents, with a record that can be audited. See docs/agents.md."""
