"""Say on standard error how far a long replay has got."""

import math
import time

from savescum.cli.status import StatusLine

_SECONDS_BETWEEN_LINES = 5.0


class LongReplays:
    """A watcher of replays that is silent about short ones, however many there are."""

    def __init__(self) -> None:
        self._said = -math.inf

    def __call__(self, pressed: int, keys: int, seconds: float) -> None:
        if min(seconds, time.monotonic() - self._said) >= _SECONDS_BETWEEN_LINES:
            self._said = time.monotonic()
            StatusLine().say(f"replayed {pressed:,} of {keys:,} keys in {seconds:.0f} s")
