"""Show milestones as they are passed: live on a terminal, as plain lines in a pipe."""

import os
from typing import TextIO

import click

from savescum.route.ascent import Passed
from savescum.route.plan import MILESTONES

_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, until: str, stream: TextIO | None) -> None:
        """With no stream, nothing is shown."""
        self._until = until
        self._stream = stream
        self._shown: set[str] = set()
        self._live = stream is not None and stream.isatty()

    def say(self, text: str) -> None:
        if self._stream:
            # A reader that has left must not cost the user the run.
            try:
                click.echo((_CLEAR_LINE if self._live else "") + text, self._stream)
            except BrokenPipeError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def passed(self, milestone: Passed) -> None:
        if milestone.name in self._shown:
            return
        self._shown.add(milestone.name)
        where = f"depth {milestone.depth}" if milestone.depth > 0 else "the Planes"
        name = click.style(f"{milestone.name:<12}", fg="green")
        self.say(f"{milestone.seconds:7.2f} s  {name} turn {milestone.turn}, {where}")
        if self._live and milestone.name != self._until:
            following = MILESTONES[MILESTONES.index(milestone.name) + 1]
            click.echo(click.style(f"{'...':>9}  {following}", dim=True), self._stream, nl=False)
