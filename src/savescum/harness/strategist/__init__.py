"""A language model that issues intents. See docs/strategist.md."""
