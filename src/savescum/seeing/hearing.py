"""What the game's messages tell."""

import re

from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.level import Level
from savescum.seeing.screen.symbols import GRAY, Terrain

MOST_MESSAGES = 200
_VOLLEY_TURNS = 40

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
_GOD_IS_ANGRY = re.compile(
    r"is displeased|is bummed|Thou hast angered me|Thou durst|Thou must relearn|Thou art arrogant"
    r"|Thou hast strayed"
)
# Each costs so much luck (mon.c: xkilled, eat.c: maybe_cannibal, dothrow.c: breakobj).
_BAD_LUCK = {
    "You hear the rumble of distant thunder": 1, "You murderer": 2, "You cannibal": 5,
    "That's bad luck": 2, "You feel guilty...": 5,
}  # fmt: skip
_LUCK_TIMEOUT = 600  # timeout.c: nh_timeout
# mon.c: xkilled
_PET_MURDER = 15
_PILE = re.compile(r"(Other t|T)hings that (are|you feel) here:")
_ONE_OBJECT = re.compile(r"You (?:see|feel) here (.*)\.")
_TRAP_HERE = re.compile(r"There is .*\b(trap|pit|board|mine|web|hole|field|teleporter) here\.")
_FEATURE = re.compile(r"There is an? (.*) here\.")
_FEATURES = {
    "up": Terrain.STAIRS_UP, "down": Terrain.STAIRS_DOWN, "fountain": Terrain.FOUNTAIN,
    "open door": Terrain.OPEN_DOOR, "altar": Terrain.ALTAR, "doorway": Terrain.FLOOR,
    "broken door": Terrain.FLOOR,
}  # fmt: skip
_ATTACKED = re.compile(
    r"(?<!You)( hits| bites| stings| butts| kicks| misses| touches you| engulfs you)[!.]$"
    r"|You (are|get) (hit|zapped|stung)"
)
_SHOT_AT = re.compile(
    r"^(?!You ).* (throws|shoots(?! out)|hurls|zaps|breathes|spits)\b"
    r"|^The (bolt|blast|magic missile|sleep ray|wand).* (hits you|whizzes by you|misses you)"
    r"|attacks you with a fiery gaze|^You are (almost )?hit by (?!a boulder)|^An? [a-z ]+ misses you\.$|hear a nearby zap"
)
# eat.c: givit
_GAINS = {
    "You feel a momentary chill.": "fire", "You feel wide awake.": "sleep",
    "You feel full of hot air.": "cold", "You feel very firm.": "disintegration",
    "Your health currently feels amplified!": "shock", "You feel healthy.": "poison",
    "You feel especially healthy.": "poison", "You feel a strange mental acuity.": "telepathy",
}  # fmt: skip
_PACK_CHANGED = re.compile(
    r"(^|lifting )[a-zA-Z$#] - |^Your |stole|steals|snatches|You drop"
    r"|You are no longer|You find you must"
)
_SHOP = re.compile(r"Welcome( again)? to .*'s? \w|leave your \S+ outside|Leave the \S+ outside")


def hear_of_hero(belief: Belief, said: tuple[str, ...]) -> Belief:
    """What holds wherever the hero is."""
    for message in said:
        if message.startswith("You begin praying"):
            belief = belief.replace(last_prayer=belief.result.turns)
        elif message.startswith(("You feel feverish", "You feel purified")):
            belief = belief.replace(lycanthropy="feverish" in message)
        elif message.startswith(("You feel more confident in", "You feel you could be more")):
            belief = belief.replace(can_enhance=True)
        elif message.startswith(("You kill", "You destroy")):
            # Most enemies give 3 or more (makemon.c: set_malign), up to align.h: ALIGNLIM.
            belief = belief.replace(merit=min(belief.merit + 3, 10 + belief.turn // 200))
        elif _GOD_IS_ANGRY.search(message):
            belief = belief.replace(god_is_angry=True)
        elif message.startswith(tuple(_BAD_LUCK)):
            belief = _with_bad_luck(belief, message)
        elif message.startswith("You're having a hard time getting all"):
            belief = belief.replace(last_gorged=belief.result.turns)
        elif "Vault's guards" in message or "follow me" in message or "Move along" in message:
            belief = belief.replace(last_escorted=belief.result.turns)
        elif message in _GAINS:
            belief = belief.replace(gains=tuple(sorted({*belief.gains, _GAINS[message]})))
        elif message.startswith(("You feel guilty", "You caitiff", "You dishonorably")):
            belief = belief.replace(merit=belief.merit - 1)
        elif message.startswith("You feel like a hypocrite"):
            belief = belief.replace(merit=belief.merit - 5)
        elif _SHOT_AT.search(message):
            turn = belief.result.turns
            earlier = belief.shot_on if turn - belief.last_shot_at < _VOLLEY_TURNS else 0
            belief = belief.replace(last_shot_at=turn, shot_on=earlier | 1 << belief.square)
        if message.startswith(("You hit", "You miss", "You kill", "You destroy", "You smite")):
            belief = belief.replace(standoff_since=belief.result.turns)
        if message.startswith(("You kill", "You destroy")):
            belief = belief.replace(last_enemies=0)  # Any others will be seen again.
        if "nymph" in message or message.startswith("She "):
            belief = _hear_of_nymph(belief, message)
    return belief.replace(messages=(belief.messages + said)[-MOST_MESSAGES:])


def _with_bad_luck(belief: Belief, message: str) -> Belief:
    points = next(points for opening, points in _BAD_LUCK.items() if message.startswith(opening))
    until = max(belief.unlucky_until, belief.result.turns) + points * _LUCK_TIMEOUT
    merit = belief.merit - _PET_MURDER * ("thunder" in message)
    return belief.replace(unlucky_until=until, merit=merit)


def _hear_of_nymph(belief: Belief, message: str) -> Belief:
    if "statue" in message or "corpse" in message or "figurine" in message:
        return belief
    return belief.replace(level=belief.level.replace(haunted=not message.startswith("You kill")))


def hear_of_place(
    belief: Belief, said: tuple[str, ...], whole: bool, stepped: bool = False
) -> Belief:
    """`whole` says that silence about objects means that there are none here."""
    level, here = belief.level, belief.square
    pile: list[str] = []
    listing = False
    for line in said:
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
        elif _ATTACKED.search(line):
            belief = belief.replace(last_attacked=belief.status.turn)
            if any(c.attitude == "peaceful" and c.name in line for c in belief.creatures):
                belief = belief.doubting_the_peaceful()
        elif "angry" in line:
            belief = belief.doubting_the_peaceful()
        elif _SHOP.search(line):
            level = _with_shop(level, door=1 << here)
        elif _PACK_CHANGED.search(line):
            belief = belief.replace(pack_changed=True)
    if pile or whole:
        level = level.with_pile(here, tuple(pile))
    if any("(for sale" in name for name in pile):
        level = level.replace(shops=level.shops | 1 << here)
    return belief.replace(level=level)


def _with_shop(level: Level, door: int) -> Level:
    """From its door, the shop is the floor on the side not yet walked."""
    floor = level.squares(Terrain.FLOOR, Terrain.COVERED) & ~door
    inside = grid.flood(grid.beside(door) & floor & ~level.visited, floor)
    return level.replace(shops=level.shops | door | inside)
