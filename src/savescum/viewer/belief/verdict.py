"""How a belief stands to the truth."""

import enum


class Verdict(enum.IntEnum):
    """In the order of VERDICTS in assets/belief.js."""

    RIGHT = 0
    UNKNOWN = 1
    WRONG = 2
