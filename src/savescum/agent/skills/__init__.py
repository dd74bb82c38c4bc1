"""Skills: intentions carried out one checked step at a time. See docs/skills.md."""

from savescum.agent.skills.interrupts import Stop
from savescum.agent.skills.player import Player
from savescum.agent.skills.registry import skill

__all__ = ["Player", "Stop", "skill"]
