"""Show milestones as they are passed: live on a terminal, as plain lines in a pipe."""

import itertools
import os
from collections.abc import Sequence

import click

from savescum.ascent.route.ascent import Passed
from savescum.cli.status import CLEAR_LINE
from savescum.cli.text import say
from savescum.support.text import printable


class Progress:
    def __init__(self, names: Sequence[str], *, quiet: bool) -> None:
        self._next = dict(itertools.pairwise(names))
        self._quiet = quiet
        self._live = not quiet and os.isatty(1)
        self._shown: set[str] = set()

    def say(self, text: str) -> None:
        if not self._quiet:
            say((CLEAR_LINE if self._live else "") + text)

    def passed(self, milestone: Passed) -> None:
        if milestone.name in self._shown:
            return
        self._shown.add(milestone.name)
        where = f"depth {milestone.depth}" if milestone.depth > 0 else "the Planes"
        name = click.style(f"{milestone.name:<12}", fg="green")
        self.say(f"{milestone.seconds:7.2f} s  {name} turn {milestone.turn}, {where}")
        if self._live and (following := self._next.get(milestone.name)):
            say(click.style(f"{'...':>9}  {following}", dim=True), newline=False)

    def won(self, turn: int) -> None:
        self.say(f"Found a win on turn {turn}")

    def disagreed(self, replayer: str, fault: str) -> None:
        self._shown.clear()
        who = replayer[0].upper() + replayer[1:]
        self.say(f"{who} disagrees ({printable(fault)}), so searching again")
