"""Where portals are, and what has hold of the hero."""

import re

from savescum.ascent.screen.event import Event, Mind
from savescum.ascent.screen.geography import WATER
from savescum.ascent.screen.squares import in_game, on_screen
from savescum.engine.views.hero import Trouble
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import without

_PORTAL, _VIBRATING_SQUARE = ("^", 13), ("~", 5)  # drawing.c: defsyms
_DIVING = re.compile(r"aren't drowning|into an air bubble")
_FREED = re.compile(r"You (kill|destroy|pull free|crawl to|get (released|expelled)|are no longer)")
_ENGULFING = re.compile(r"engulfs(?= you)|get expelled")
_STUCK = {
    Trouble.TRAPPED: re.compile(
        r"You (fall|plunge|stumble|dive|carefully climb|climb down) into(?! the water)"
        r"|bear trap closes on your|You .* (a|your) spider web"
        r"|stuck in the|You .* down into the pit"
    ),
    Trouble.HELD: re.compile(
        r"grabs you|itself around you|sticks to you|cannot escape from|was a.* mimic"
    ),
}


def shown_on(belief: Belief) -> tuple[int, int]:
    """The portal and the vibrating square, or 0 for one that is not on the screen."""
    return _square_of(belief, *_PORTAL), _square_of(belief, *_VIBRATING_SQUARE)


def _square_of(belief: Belief, symbol: str, color: int) -> int:
    display, at = belief.display, grid.FIRST - 1
    while (at := display.text.find(symbol, at + 1, grid.END)) > 0:
        if display.colors[at] == color:
            return in_game(at)
    return 0


def _with_portal(mind: Mind, level: int, square: int) -> Mind:
    portals = mind.lore.portals
    return mind.knowing(portals={**portals, level: square} if square else without(portals, level))


def detected(mind: Mind, event: Event) -> Mind:
    # That is all that is said if the only trap is underfoot (detect.c: trap_detect).
    shown = (in_game(event.before.square), 0) if "toes itch" in event.said else event.detected
    if not shown:
        return mind
    portal, vibrating = shown
    mind = _with_portal(mind, event.here, portal) if portal else mind
    gazed = (*mind.lore.gazed, event.here)
    return mind.knowing(gazed=gazed, vibrating_square=vibrating or mind.lore.vibrating_square)


def named(mind: Mind, event: Event) -> Mind:
    if event.keys[:1] != ";":
        return mind
    steps = (grid.STEPS.get(key.lower(), 0) * (8 if key.isupper() else 1) for key in event.keys)
    square = in_game(mind.belief.square + sum(steps))
    mind = _with_portal(mind, event.here, square) if "magic portal" in event.said else mind
    return mind.taught(sounded=mind.lore.sounded | {square})


def missing_portal(mind: Mind, event: Event) -> Mind:
    """One who comes through a portal may arrive beside it."""
    belief, before = mind.belief, event.before
    has_stepped = before.square != belief.square and before.level.key == belief.level.key
    is_there = has_stepped and mind.lore.portals.get(event.here) == in_game(belief.square)
    return _with_portal(mind, event.here, 0).taught() if is_there and event.here != WATER else mind


def drifting_portal(mind: Mind, event: Event) -> Mind:
    """On the Plane of Water it drifts with its bubble, and shows only from close by."""
    if event.here != WATER:
        return mind
    belief, before = mind.belief, event.before
    if seen := _square_of(belief, *_PORTAL):
        return _with_portal(mind, WATER, seen)
    if not (known := mind.lore.portals.get(WATER)):
        return mind
    is_swimming, is_blind = event.keys[:1] == "m", "Blind" in belief.status.conditions
    portal = on_screen(known)
    if is_blind and not mind.lore.underwater:  # The best hope is that the hero shares its bubble.
        portal += belief.square - before.square - event.step * is_swimming
    is_missed = is_swimming and grid.distance(portal, belief.square) <= (not is_blind)
    is_on_map = portal > 0 and grid.MAP >> portal & 1
    return _with_portal(mind, WATER, in_game(portal) if is_on_map and not is_missed else 0)


def hindrances(mind: Mind, event: Event) -> Mind:
    said, lore = event.said, mind.lore
    if event.here == WATER and (changes := _DIVING.findall(said)):
        mind = mind.knowing(underwater=changes[-1] == "aren't drowning")
    elif lore.underwater and event.here != WATER:
        mind = mind.knowing(underwater=False)
    place = event.here, mind.belief.square
    troubles: int = sum(trouble for trouble, sign in _STUCK.items() if said and sign.search(said))
    # One who can see is shown the engulfer's outline.
    if "Blind" in mind.belief.status.conditions and _ENGULFING.findall(said)[-1:] == ["engulfs"]:
        troubles |= Trouble.ENGULFED
    if troubles:
        return mind.knowing(stuck=(troubles, *place))
    is_free = lore.stuck[0] and (lore.stuck[1:] != place or _FREED.search(said))
    return mind.knowing(stuck=(0, 0, 0)) if is_free else mind
