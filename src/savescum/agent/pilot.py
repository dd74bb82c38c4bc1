"""Play a game through its terminal alone. See docs/skills.md."""

from savescum.fair.pilot import OPTIONS, Pilot, Report
from savescum.seeing.observation import Observation
from savescum.seeing.screen.ending import Result

__all__ = ["OPTIONS", "Observation", "Pilot", "Report", "Result"]
