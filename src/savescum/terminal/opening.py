"""Tell at once whether a terminal shows the game that it was asked for."""

import re

from savescum.errors import InputError, TerminalError
from savescum.nethack.character import matching_characters
from savescum.seeing.answers import ATTRIBUTES
from savescum.seeing.rewindable import Frame, Rewindable
from savescum.seeing.screen.display import Display, read_display
from savescum.seeing.terminal import ESCAPE

# Enough to pass the welcome, the moon and Friday the 13th.
_ESCAPES = ESCAPE * 4
# cmd.c: background_enlightenment
_HERO = re.compile(r"a level \d+ ((?:male |female )?\w+ \w+)\.")
# No gender is given with a title that shows it.
_MALE_TITLES = ("Caveman", "Priest")


def check_opening(terminal: Rewindable, first: Frame, character: str) -> None:
    """Its keys are on timelines of their own, which nobody follows."""
    ready = terminal.press(first, _ESCAPES)
    if first.over or ready.over:
        raise TerminalError("the terminal's game is over as soon as it starts")
    if not (status := _read(ready).status):
        raise TerminalError("the terminal does not show NetHack: its screen has no status lines")
    if not status.turn:
        raise TerminalError("the terminal has ignored the option `time`")
    if not (hero := _HERO.search(_read(terminal.press(ready, ATTRIBUTES)).text)):
        raise TerminalError("the terminal does not play NetHack: Ctrl-X shows no attributes")
    shown = f"{status.alignment} {hero[1]}"
    if not _fits(character, f"{shown} male" if shown.endswith(_MALE_TITLES) else shown):
        raise TerminalError(f"the terminal was asked for {character}, and shows a {shown.lower()}")


def _read(frame: Frame) -> Display:
    return read_display(Display(), "", frame.screen, frame.over)


def _fits(character: str, description: str) -> bool:
    try:
        return character in matching_characters(description)
    except InputError:
        return False
