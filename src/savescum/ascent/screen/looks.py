"""How to find out what a tactic asks and the belief cannot say."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from savescum.ascent.screen import blindness
from savescum.ascent.screen.event import DIP
from savescum.ascent.screen.exploring import explore
from savescum.ascent.screen.lore import PIOUS
from savescum.ascent.tactics import gear, supplies, walking
from savescum.ascent.tactics.acts import Act
from savescum.ascent.tactics.moves import (
    Check,
    Move,
    Moves,
    aim,
    answer,
    at_most,
    choose,
    command,
    cursor_keys,
)
from savescum.ascent.tactics.situation import Question, Situation
from savescum.ascent.tactics.source import get, using
from savescum.ascent.tactics.supplies import Supply
from savescum.engine.views.gauges import Gauge
from savescum.engine.views.items import Item
from savescum.engine.views.prompt import PromptKind
from savescum.engine.views.squares import square_at
from savescum.nethack.fixed_levels import fixed_level
from savescum.seeing.inventory import parse_item

if TYPE_CHECKING:
    from savescum.ascent.screen.situation import ScreenSituation

# From the altar, the places from which each wall of Moloch's temple is in view.
_POSTS = ((6, 0), (0, -4), (0, 5), (-6, 0))
_KNOWN_BY_THEIR_MAPS = "wizard1", "medusa", "minetn"
_ARMOR = {s.name: s for s in vars(supplies).values() if isinstance(s, Supply) and s.displaces}


def look(view: "ScreenSituation", question: Question) -> Moves:
    """Nothing, if the answer is known."""
    if question is Question.RECORD:
        if view.hero.alignment_record == PIOUS - 1:
            yield from using(view, supplies.STETHOSCOPE, _listen)
    elif question is Question.CURSE:
        if (book := view.carried(supplies.BOOK)) and not view.lore.book_dipped:
            yield from using(view, supplies.HOLY_WATER, functools.partial(_dip, book))
    elif question is Question.PLACE:
        if any(map(view.is_on, _KNOWN_BY_THEIR_MAPS)):
            yield from _map(view)
    elif question is Question.TRAP:
        # A teleport needs the map too, to choose where to land.
        yield from _map(view)
        if view.hero.level in view.lore.gazed and view.belief.display.on_rogue_level:
            yield from _name_a_trap(view)
        elif view.is_blind:
            yield from blindness.detect_traps(view, _has_gazed_since(view))
        else:
            yield from _with_charges(view, supplies.CRYSTAL_BALL, functools.partial(_gaze, view))
    elif view.is_on("sanctum"):
        yield from _find_temple_door(view)
    elif not view.fixed_name:
        yield from _map(view)
        yield from explore(view)


def try_on(view: "ScreenSituation", kind: int) -> Moves:
    """Toward wearing the armor of this kind that was last wished for."""
    item = _wished_armor(view, kind)
    if item and not item.worn:
        yield from gear.don(view, _ARMOR[item.name])


def shown_enchantment(view: "ScreenSituation", kind: int) -> int | None:
    item = _wished_armor(view, kind)
    return parse_item(view.belief.pack[item.letter]).enchantment if item else None


def _wished_armor(view: "ScreenSituation", kind: int) -> Item | None:
    wished = (item for item in view.inventory_of_kind(kind) if item.letter in view.lore.wished)
    return next((item for item in wished if item.name in _ARMOR), None)


def _listen(stethoscope: Item) -> Move:
    return Move(Act.LISTEN, (*gear.applying(stethoscope), aim(b".")))


def _dip(book: Item, water: Item) -> Move:
    """One Book in 34 is made cursed, which nothing shows until the Bell has been spent."""
    return Move(Act.DIP, (command(DIP.encode("latin-1")), choose(book), choose(water)))


def _map(view: "ScreenSituation") -> Moves:
    def read(scroll: Item) -> Move:
        return Move(Act.MAP, (command(b"r"), choose(scroll)), tries=4)

    is_known = view.fixed_name or view.hero.level in view.lore.mapped
    if view.can.resupply and not is_known:
        yield from using(view, supplies.MAPPING, read)


def _gaze(view: "ScreenSituation", ball: Item) -> Move:
    """It fails more often than not for the dull, and takes up to ten turns."""
    # Escape leaves the map that it shows.
    script = *gear.applying(ball), answer(b"What do you look for", b"^"), command(b"\x1b")
    # On the Plane of Water the portal drifts meanwhile.
    brief = (at_most(Gauge.TURN, view.hero.turn + 1),) if view.is_on("water") else ()
    return Move(Act.GAZE, script, brief, tries=80 + 200 * len(brief), check=_has_gazed_since(view))


def _has_gazed_since(view: "ScreenSituation") -> Check:
    return lambda after: isinstance(after, type(view)) and after.lore.gazed != view.lore.gazed


def _name_a_trap(view: "ScreenSituation") -> Moves:
    """The Rogue level has no colours to tell a portal by."""
    for square in view.traps():
        if square not in view.lore.sounded:
            point = PromptKind.POSITION, b"", cursor_keys(view.hero.square, square) + b".", False
            yield Move(Act.NAME_TRAP, (command(b";"), point), tries=1, about=square)


def _with_charges(view: Situation, tool: Supply, use: Callable[[Item], Move]) -> Moves:
    charged = [item for item in view.inventory_of_kind(view.rules.kinds[tool]) if item.enchantment]
    if charged:
        yield use(charged[0])
    else:
        yield from get(view, tool)


def _walk(view: Situation, goals: tuple[int, ...]) -> Moves:
    """With no way, `go_to` would ask for a look."""
    return walking.go_to(view, goals) if walking.way_to(view, goals) else iter(())


def _find_temple_door(view: "ScreenSituation") -> Moves:
    """It is hidden in any of the four walls (dat/gehennom.des)."""
    x, y = fixed_level("sanctum").altars[0]
    posts = {square_at(x + across, y + down) for across, down in _POSTS} - view.lore.sounded
    if view.hero.square not in posts:
        yield from _walk(view, tuple(sorted(posts)))
        return
    yield from using(
        view,
        supplies.DOOR_DETECTION,
        lambda wand: Move(Act.FIND_DOORS, (command(b"z"), choose(wand))),
    )
