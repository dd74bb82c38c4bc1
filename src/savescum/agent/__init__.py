"""The public names of fair play. See docs/skills.md."""
