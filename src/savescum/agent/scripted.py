"""The strategist that needs no model. See docs/scripted.md."""

from savescum.fair.scripted import DEFAULTS, POLICY, TUNABLES, Scripted, Tunable

__all__ = ["DEFAULTS", "POLICY", "TUNABLES", "Scripted", "Tunable"]
