"""The built-in skills, a module for each topic. See docs/skills.md."""
