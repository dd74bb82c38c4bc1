"""What goes where, in a terminal of any size."""

from savescum.engine.builds import Sight
from savescum.engine.views import Outcome
from savescum.tui.controls import Controls
from savescum.tui.tape import COLUMNS, Frame

_MESSAGE_ROW, _MAP_ROWS, _HERO_ROWS = 0, range(1, 22), (22, 23)
_FEWEST_MAP_ROWS = 3


def visible_rows(frame: Frame, height: int, width: int) -> list[tuple[int, int]]:
    """The game's rows that fit, each with its first column. Only the map scrolls, with the hero."""
    x, y = frame.state.hero.position
    left = max(0, min(x - width // 2, COLUMNS - width))
    below = _HERO_ROWS if height > _FEWEST_MAP_ROWS + len(_HERO_ROWS) else ()
    span = max(0, height - 1 - len(below))
    used = [row for row in _MAP_ROWS if not frame.rows[row].isspace()] or [_MAP_ROWS.start]
    # Blank rows go first, so that at 80 by 24 the map seldom loses anything.
    lowest_top = max(_MAP_ROWS.start, used[-1] + 1 - span)
    top = min(max(_MAP_ROWS.start + y - span // 2, used[0]), lowest_top)
    scrolled = [(row, left) for row in range(top, min(top + span, _MAP_ROWS.stop))]
    return [(_MESSAGE_ROW, 0), *scrolled, *((row, 0) for row in below)][:height]


def turn_of(state: Sight) -> str:
    """Nothing if the screen is all that is known, and it does not show the turn."""
    return f"  turn {state.hero.turn}" if state.hero.turn else ""


def status_line(controls: Controls, frame: Frame, width: int) -> str:
    if controls.typed_place is not None:
        return f"go to (1200, t300, 75%): {controls.typed_place}"[-width:]
    if controls.complaint:
        return controls.complaint
    tape, state = controls.tape, frame.state
    if tape.position == tape.length:
        mode = "end" if state.outcome is Outcome.PLAYING else state.outcome.value
    else:
        mode = "playing" if controls.playing else "paused"
    facts = f"key {tape.position}/{tape.length}{turn_of(state)}  {mode}"
    facts += f"  {controls.speed:g}/s"
    for hint in ("space pause  ? help  q quit", "? help  q quit", "? help"):
        if len(facts) + 2 + len(hint) <= width:
            return facts + hint.rjust(width - len(facts))
    return facts
