"""What a file of skills imports. See docs/skills.md."""

from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.registry import skill

__all__ = ["Player", "Stop", "skill"]
