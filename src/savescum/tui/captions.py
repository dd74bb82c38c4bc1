"""The words around a game that is played by hand: its status line and its help."""

import textwrap

from savescum.ascent.route.plan import MILESTONES
from savescum.engine.views import Outcome
from savescum.tui.layout import turn_of
from savescum.tui.session import HELP, HELP_WITH_NO_SEARCH, Session
from savescum.tui.tape import Frame

_HAND_OVER = "h hand over  "
_MENU = f"u undo  r redo  b bookmark  g go to it  {_HAND_OVER}s save  q quit  ? help"
_HINT = "Ctrl-] ? help"
_MOST_LINES = 3
_TOP_OF_MAP, _BOTTOM_OF_MAP = 1, 21


def status_lines(session: Session, frame: Frame, height: int, width: int) -> list[str]:
    if session.number is not None:
        menu = _MENU if session.can_hand_over else _MENU.replace(_HAND_OVER, "")
        return _wrapped(f"{session.number} {menu}".lstrip(), width)
    if session.showing_help:
        return ["Any key goes back to the game."]
    if session.note:
        return _wrapped(session.note, width)
    # At 80 by 24 a long menu needs every row.
    filled = not (frame.rows[_TOP_OF_MAP].isspace() or frame.rows[_BOTTOM_OF_MAP].isspace())
    if filled and height == len(frame.rows):
        return []
    facts = _facts(session, frame)
    fits = len(facts) + 2 + len(_HINT) <= width
    return [facts + _HINT.rjust(width - len(facts)) if fits else facts]


def help_page(session: Session, width: int) -> list[str]:
    if not session.can_hand_over:
        return list(HELP_WITH_NO_SEARCH)
    names = [
        f"[{name}]" if index == session.milestones_passed else name
        for index, name in enumerate(MILESTONES)
    ]
    route = f"Milestones, with the next in brackets: {', '.join(names)}."
    return [*HELP, "", *textwrap.wrap(route, width, break_on_hyphens=False)]


def _facts(session: Session, frame: Frame) -> str:
    tape, state, passed = session.tape, frame.state, session.milestones_passed
    undone = f"/{tape.length}" if tape.position < tape.length else ""
    facts = f"key {tape.position}{undone}{turn_of(state)}"
    if state.outcome is not Outcome.PLAYING:
        return f"{facts}  {state.outcome}"
    if passed == len(MILESTONES) or not session.can_hand_over:
        return facts
    return f"{facts}  next: {MILESTONES[passed]} ({passed + 1} of {len(MILESTONES)})"


def _wrapped(text: str, width: int) -> list[str]:
    """A file's name or a cause of death can hold anything."""
    plain = "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in text)
    return textwrap.wrap(plain, width, break_on_hyphens=False)[:_MOST_LINES]
