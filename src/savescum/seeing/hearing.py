"""What the game's messages tell of the place where the hero stands."""

import re

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.identities import having_tested, narrowed, priced
from savescum.seeing.inventory import parse_item
from savescum.seeing.level import SOKOBAN, Level
from savescum.seeing.omens import hear_omen
from savescum.seeing.screen.symbols import GRAY, Terrain

# trap.c: dotrap
TRAP_SPRUNG = re.compile(
    r"Click!|KAABLAMM|shoots out at you|trap door (in the|opens)|A board beneath you|loud click"
    r"|bear trap closes|cloud of gas|gush of water hits (you|your)|tower of flame|gaping hole"
    r"|You (fall|plunge|stumble|dive) into (a|your) |You trigger|You activated|soft click"
    r"|magical energy drain|caught in a magical explosion|momentarily (blinded|lethargic)"
)
# steal.c: steal, stealarm, stealgold, stealamulet; mhitu.c: doseduce; muse.c: use_misc
THEFT = re.compile(
    r"^(?!You )[^\"]*\b(stole|steals|snatches(?! up| the boulder)|takes .* for services)\b"
    r"(?!.* from (the |it\b|[A-Z]))|^Your purse feels lighter"
)
# What dust makes of "Closed for inventory" (shknam.c: stock_room, engrave.c: wipeout_text).
_NOTICE = re.compile(r'You read: "[Closedfrinvty(c|? ]{1,20}("|$)')
_PILE = re.compile(r"(Other t|T)hings that (are|you feel) here:")
_ONE_OBJECT = re.compile(r"You (?:see|feel) here (.*)\.")
_TAKEN = re.compile(r"[a-zA-Z] - (.*)\.")  # by autopickup
_TRAP_HERE = re.compile(r"There is .*\b(trap|pit|board|mine|web|hole|field|teleporter) here\.")
_FEATURE = re.compile(r"There is an? (.*) here\.")
_FEATURES = {
    "up": Terrain.STAIRS_UP, "down": Terrain.STAIRS_DOWN, "fountain": Terrain.FOUNTAIN,
    "open door": Terrain.OPEN_DOOR, "altar": Terrain.ALTAR, "doorway": Terrain.FLOOR,
    "broken door": Terrain.FLOOR,
}  # fmt: skip
_ATTACKED = re.compile(
    r"(?<!You)( hits| bites| stings| butts| kicks| misses| touches you| engulfs you)[!.]$"
    r"|You (are|get) (hit|zapped|stung)|starts to attack you, but pulls back"
)
_PACK_CHANGED = re.compile(
    r"(^|lifting )[a-zA-Z$#] - |^Your |stole|steals|snatches|You drop"
    r"|You are no longer|You find you must|malignant aura"
)
# shk.c: u_entered_shop
_SHOP = re.compile(
    r"Welcome( again)? to .*'s? \w|(leave your|Leave the) \S+ outside|Invisible cust"
)


def hear_of_place(
    belief: Belief, said: tuple[str, ...], whole: bool, stepped: bool = False
) -> Belief:
    """`whole` says that silence about objects means that there are none here."""
    level, here = belief.level, belief.square
    pile: list[str] = []
    listing = False
    for line in said:
        level = hear_omen(level, here, belief.turn, line)
        if listing and not line.endswith((".", "!", '"')) and not line.startswith("You "):
            pile.append(line)
        elif _PILE.match(line):
            listing = True
        elif one := _ONE_OBJECT.match(line):
            pile.append(one[1])
        elif _TRAP_HERE.match(line) or (stepped and TRAP_SPRUNG.search(line)):
            # An object on it will hide it from view.
            level = level.replace(traps={**level.traps, here: level.traps.get(here, GRAY)})
        elif feature := _FEATURE.match(line):
            for word, terrain in _FEATURES.items():
                if re.search(rf"\b{word}\b", feature[1]):
                    level = level.with_terrain(here, terrain)
        elif line.startswith("You read: "):
            level = level.replace(written_on=level.written_on | 1 << here & ~level.own_writing)
            if _NOTICE.match(line):
                level = level.replace(notices=level.notices | 1 << here & ~level.own_writing)
            if line.lower().startswith('you read: "elbereth"'):
                belief = belief.replace(elbereth=(level.key, here))
        elif line == "The engraving beneath you fades.":  # mon.c: setmangry
            belief = belief.replace(elbereth=None)
        elif _ATTACKED.search(line):
            belief = belief.replace(last_attacked=belief.turn, standoff_since=belief.turn)
            if "Blind" in belief.status.conditions:
                belief = belief.replace(elbereth=None)  # There is no other way to tell.
            if any(c.attitude == "peaceful" and c.name in line for c in belief.creatures):
                belief = belief.doubting_the_peaceful()
        elif line.startswith("A mysterious force prevents you from teleporting"):
            belief = having_tested(belief, "teleport", level.key)
        elif "angry" in line:
            belief = belief.doubting_the_peaceful()
        elif _SHOP.search(line):
            level = _with_shop(level, door=1 << here).replace(shuns="Invisible" in line)
        elif _PACK_CHANGED.search(line):
            belief = belief.replace(pack_changed=True)
    if pile or whole:
        level = level.with_pile(here, tuple(pile))
    if any("(for sale" in name for name in pile):
        level = level.replace(shops=level.shops | 1 << here)
        for item in map(parse_item, pile):
            belief = priced(belief, item)
    belief = belief.replace(level=level)
    if level.branch != SOKOBAN:
        return belief
    taken = [found[1] for found in map(_TAKEN.match, said) if found and stepped]
    return _with_sokobans_gifts(belief, pile + taken)


def _with_sokobans_gifts(belief: Belief, pile: list[str]) -> Belief:
    """The prize is on the only Elbereth that the hero did not write, and two scrolls of earth lie
    side by side (dat/sokoban.des).
    """
    level, here = belief.level, belief.square
    for item in map(parse_item, pile):
        if belief.on_elbereth and not level.own_writing >> here & 1:
            belief = narrowed(belief, item, ["amulet of reflection"])
        elif "?" in (level.objects.get(here - 1), level.objects.get(here + 1)):
            belief = narrowed(belief, item, ["scroll of earth"])
    return belief


def _with_shop(level: Level, door: int) -> Level:
    """From its door, the shop is the floor on the side not yet walked."""
    floor = level.squares(Terrain.FLOOR, Terrain.COVERED) & ~door
    inside = grid.flood(grid.beside(door) & floor & ~level.visited, floor)
    return level.replace(shops=level.shops | door | inside)
