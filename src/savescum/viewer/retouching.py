"""Take off a screen what is not worth seeing: re-rolls in a wish, and a garbled list of scores.

nle's terminal does not return to the left edge at a line feed. So the list comes out in steps,
and a wish that wraps goes on a row lower than the game thinks, where it is never erased.
"""

import re
from collections.abc import Iterable

from savescum.engine import timeline
from savescum.engine.reads import Terminal, terminal_of
from savescum.engine.views import Outcome, PromptKind, State
from savescum.engine.views.prompt import status_of

COLUMNS = 80

_QUESTION = "For what do you wish? "
# The re-rolls of ascent/tactics/luck.py, the last of which may be half typed.
_PADDING = re.compile(r"(wet )*(w|we|wet)?$|(wet )*")
_PADDED_WISH = re.compile(r"wet [ -~]{1,76}\n")
_TAIL_ROW = 2 * COLUMNS
_GREY = 7


def tails_in(stretches: Iterable[str]) -> frozenset[bytes]:
    """What the wishes among some keys leave on the map."""
    wishes = (wish[:-1] for keys in stretches for wish in _PADDED_WISH.findall(keys))
    return frozenset(filter(None, ((_QUESTION + wish)[COLUMNS:].encode() for wish in wishes)))


def retouched(state: State, tails: frozenset[bytes]) -> Terminal:
    snapshot = state.snapshot
    if state.outcome in (Outcome.ASCENDED, Outcome.DIED, Outcome.QUIT):
        all_but_last = timeline.part_of(timeline.run_to(snapshot), status_of(snapshot).pressed - 1)
        return retouched(State(timeline.replay(all_but_last, drawn=True)), tails)
    screen = terminal_of(snapshot)
    assert screen is not None
    typed = 0
    if state.prompt.kind is PromptKind.LINE and state.message.startswith(_QUESTION):
        typed = max(0, len(state.message) - COLUMNS)
        screen = _without_padding(screen, state.message)
    stained = _stained(screen.characters[_TAIL_ROW:], tails, typed)
    return _overwritten(screen, _TAIL_ROW, b" " * stained)


def _without_padding(screen: Terminal, message: str) -> Terminal:
    line = _QUESTION + _PADDING.sub("", message.removeprefix(_QUESTION), count=1)
    if len(line) >= COLUMNS:
        return screen
    screen = _overwritten(screen, 0, line.ljust(COLUMNS).encode("latin-1"))
    if len(message) >= COLUMNS:
        screen = _overwritten(screen, _TAIL_ROW - 1, b" ")
    return screen._replace(cursor=(0, len(line)))


def _stained(row: bytes, tails: frozenset[bytes], width: int) -> int:
    """How far the tails reach. A longer one shows from under a later, shorter one."""
    while reaches := [
        len(tail) for tail in tails if len(tail) > width and row.startswith(tail[width:], width)
    ]:
        width = max(reaches)
    return width


def _overwritten(screen: Terminal, at: int, text: bytes) -> Terminal:
    characters, colors, cursor = screen
    end = at + len(text)
    inks = bytes(0 if character == ord(" ") else _GREY for character in text)
    return Terminal(
        characters[:at] + text + characters[end:], colors[:at] + inks + colors[end:], cursor
    )
