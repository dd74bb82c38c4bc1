"""Evolve a bot by MAP-Elites, with any command as the mutator. See docs/evolve.md."""
