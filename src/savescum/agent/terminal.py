"""All that a fair player is given: a keyboard and a screen. See docs/skills.md."""

from savescum.seeing.terminal import BRIGHT, COLUMNS, INVERSE, ROWS, Screen, Terminal

__all__ = ["BRIGHT", "COLUMNS", "INVERSE", "ROWS", "Screen", "Terminal"]
