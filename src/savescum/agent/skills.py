"""What a file of skills imports. See docs/skills.md."""

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player

__all__ = ["Player", "Stop", "skill"]
