"""What the game's messages tell of the hero, wherever it is."""

import functools
import re

from savescum.nethack.monsters import species_in
from savescum.seeing import deeds
from savescum.seeing.belief import Belief
from savescum.seeing.hearing import THEFT
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import Level

MOST_MESSAGES = 200

# read.c: seffects; pray.c: fix_worst_trouble; steal.c: steal
_UNCHAINED = re.compile(
    r"^You feel like someone is helping|^Your chain disappears|removed your chain"
)
_GOD_IS_ANGRY = re.compile(
    r"is displeased|is bummed|Thou hast angered me|Thou durst|Thou must relearn|Thou art arrogant"
    r"|Thou hast strayed|guilty about losing your pet"
)
# The luck and the alignment that each costs (mon.c: xkilled, setmangry; eat.c: maybe_cannibal,
# violated_vegetarian; dothrow.c: breakobj; uhitm.c: check_caitiff).
_SINS = {
    "You hear the rumble of distant thunder": (1, 15), "You murderer": (2, 0),
    "You cannibal": (5, 0), "That's bad luck": (2, 0), "You feel guilty...": (5, 0),
    "You feel guilty.": (0, 1), "You caitiff": (0, 1), "You dishonorably": (0, 1),
    "You feel like a hypocrite": (0, 5),
    "Unluckily, you feel the power of": (1, 0),
    "Unfortunately, nothing happens": (3, 0),  # Only bad luck fails a wish (zap.c: zapnodir).
}  # fmt: skip
_SIN = re.compile("|".join(map(re.escape, _SINS)))
_LUCK_TIMEOUT = 600  # timeout.c: nh_timeout
# eat.c: givit
_GAINS = {
    "You feel a momentary chill.": "fire", "You feel wide awake.": "sleep",
    "You feel full of hot air.": "cold", "You feel very firm.": "disintegration",
    "Your health currently feels amplified!": "shock", "You feel healthy.": "poison",
    "You feel especially healthy.": "poison", "You feel a strange mental acuity.": "telepathy",
}  # fmt: skip
# mhitu.c: u_slow_down; timeout.c: stoned_dialogue, slime_dialogue; sit.c: attrcurse
_LOSSES = {
    "You slow down.": "speed", "Your quickness feels less natural.": "speed",
    "You are slowing down.": "speed", "Your limbs are getting oozy.": "speed",
    "You feel slower.": "speed", "You feel warmer.": "fire", "You feel cooler.": "cold",
    "You feel a little sick!": "poison", "Your senses fail!": "telepathy",
}  # fmt: skip
_SHOT_AT = re.compile(
    r"^(?!You ).* (throws|shoots(?! out)|hurls|zaps|breathes|spits)\b"
    r"|^The (bolt|blast|magic missile|sleep ray|wand).* (hits you|whizzes by you|misses you)"
    r"|attacks you with a fiery gaze|^You are (almost )?hit by (?!a boulder)"
    r"|^An? [a-z ]+ misses you\.$|hear a nearby zap"
)
_VOLLEY_TURNS = 40
_DEADLY_SHOT = re.compile(
    r"^(?!You )(?P<who>.*) (zaps an?|breathes|attacks you with a fiery|shoots .*poisoned) "
    r"|hear a nearby zap|^You are hit by .*poisoned"
)
# eat.c: eatcorpse; attrib.c: poisontell; mhitu.c: hitmu
_DRAINED = re.compile(
    r"Ecch - |You feel (weaker|very sick)|Your (brain is (eaten|on fire)|muscles won't)"
)
_HELD = re.compile(
    r"^You (cannot escape from|are being (held|crushed|choked))|(grabs|swings itself around) you!"
)
# hack.c: trapmove; trap.c: climb_pit
_TRAPPED = re.compile(
    r"You (?P<still>are (caught in a bear trap|still in a pit|stuck to the web))"
    r"|You (crawl to the edge|finally wriggle free|disentangle yourself)"
)
_FATE = re.compile(r"The (.*) (turns to flee|is killed|is destroyed|explodes)\b")
_LOOT = re.compile(r" (?:stole|steals) (.*)[.!]$")
_NYMPH = re.compile(r"^She |nymph(?! corpse)")
_GHOST = re.compile(r"(ghost|shade) (touches|misses|just misses)|miss .*(ghost|shade)\b")
# They have no lair, so they come only when called (minion.c: msummon).
_SUMMONED_LORD = re.compile(r"Yeenoghu|Geryon|Dispater|Demogorgon")
_LIKENESS = re.compile(r"statue|figurine")


def hear_of_hero(belief: Belief, said: tuple[str, ...]) -> Belief:
    for message in filter(_is_news, said):
        belief = _hear(belief, message)
    return belief.replace(messages=(belief.messages + said)[-MOST_MESSAGES:])


@functools.lru_cache(maxsize=4096)
def _is_news(message: str) -> bool:
    """Most messages come again and again, and tell nothing even to one who knows nothing."""
    ignorant = Belief()
    return _hear(ignorant, message) is not ignorant


def _hear(belief: Belief, message: str) -> Belief:
    belief = _hear_of_fighting(_hear_of_body_and_soul(belief, message), message)
    return _hear_of_deeds(belief, message)


def with_bad_luck(belief: Belief, points: int) -> Belief:
    until = max(belief.unlucky_until, belief.result.turns) + points * _LUCK_TIMEOUT
    return belief.replace(unlucky_until=until)


def _hear_of_body_and_soul(belief: Belief, message: str) -> Belief:
    turn = belief.result.turns
    # A gift is answered as a prayer is (pray.c: dosacrifice).
    if message.startswith("You begin praying") or "Use my gift wisely" in message:
        return belief.replace(last_prayer=turn, reconciled=False)
    # pray.c: dosacrifice
    if message.startswith(("You have a feeling of reconciliation", "You glimpse a four-leaf")):
        return belief.replace(reconciled=True)
    if message.startswith(("You feel feverish", "You feel purified", "Your affinity to")):
        return belief.replace(lycanthropy="feverish" in message)
    if message.startswith(("You feel more confident in", "You feel you could be more")):
        return belief.replace(can_enhance=True)
    if message.startswith("You're having a hard time getting all"):
        return belief.replace(last_gorged=turn)
    if message.startswith("You are being punished") or _UNCHAINED.search(message):
        return belief.replace(punished="punished" in message)
    if _DRAINED.match(message):
        return belief.replace(drained=True)
    if message in _LOSSES:
        return belief.replace(gains=tuple(it for it in belief.gains if it != _LOSSES[message]))
    if message in _GAINS:
        return belief.replace(gains=tuple(sorted({*belief.gains, _GAINS[message]})))
    if sin := _SIN.match(message):
        luck, merit = _SINS[sin[0]]
        return with_bad_luck(belief, luck).replace(merit=belief.merit - merit)
    if "Vault's guards" in message or "follow me" in message or "Move along" in message:
        return belief.replace(last_escorted=turn)
    return belief.replace(god_is_angry=True) if _GOD_IS_ANGRY.search(message) else belief


def _hear_of_fighting(belief: Belief, message: str) -> Belief:
    turn, level = belief.result.turns, belief.level
    is_kill = message.startswith(("You kill", "You destroy"))
    level = _hear_of_fates(belief, _hear_of_nymphs(level, message, is_kill), message)
    if message == "The boulder falls apart.":
        level = level.replace(jammed=False)
    if is_kill:
        # Most enemies give 3 or more (makemon.c: set_malign), up to align.h: ALIGNLIM.
        merit = min(belief.merit + 3, 10 + belief.turn // 200)
        # Any other enemies will be seen again.
        level = level.replace(enemies=0, jammed=False)
        if victim := species_in(message):
            level = level.with_enemy_killed(victim.name)
        if level.hunter and message.endswith(f" {level.hunter}!"):
            level = level.replace(hunter="", hunted_on=-1000)
        return belief.replace(merit=merit, standoff_since=turn, last_kill=turn, level=level)
    if message.startswith(("You hit", "You smite")):
        return belief.replace(standoff_since=turn, level=level)
    if _HELD.search(message):
        holder = species_in(message)
        return belief.replace(last_held=turn, holder=holder.name if holder else belief.holder)
    if trapped := _TRAPPED.match(message):
        return belief.replace(last_held=turn if trapped["still"] else -100, holder="")
    if _GHOST.search(message):
        belief = belief.replace(last_haunted=turn)
    if _SHOT_AT.search(message):
        earlier = level.shot_on if turn - belief.last_shot_at < _VOLLEY_TURNS else 0
        level = level.replace(shot_on=earlier | 1 << belief.square)
        if shot := _DEADLY_SHOT.search(message):
            hunter = species_in(shot["who"] or "")
            level = level.replace(hunter=hunter.name if hunter else level.hunter, hunted_on=turn)
        return belief.replace(last_shot_at=turn, level=level)
    return belief if level is belief.level else belief.replace(level=level)


def _hear_of_nymphs(level: Level, message: str, is_kill: bool) -> Level:
    if not _NYMPH.search(message) or _LIKENESS.search(message):
        return level
    if is_kill:
        return level.replace(haunted=False, plundered_on=None)
    if (loot := _LOOT.search(message)) and _is_gear(parse_item(loot[1])):
        level = level.replace(plundered_on=level.turns)
    return level.with_nymph_met()


def _hear_of_fates(belief: Belief, level: Level, message: str) -> Level:
    """Of one who flees, or dies by other hands than the hero's."""
    fate = _FATE.match(message)
    if not (fate and (who := species_in(fate[1])) and _is_real(belief, message)):
        return level
    if fate[2] == "turns to flee":
        return level.with_enemies_near(who.name, 1, belief.result.turns)
    return level.with_enemy_killed(who.name)


def _is_gear(item: Item) -> bool:
    is_weapon = item.group == "weapon" and item.count == 1 and item.enchantment is not None
    return is_weapon or bool(item.slot)


def _hear_of_deeds(belief: Belief, message: str) -> Belief:
    if message.startswith("You are standing at the top of a stairwell"):
        return deeds.having_done(belief, deeds.INVOKED)
    if message.startswith("You kill") and "Orcus" in message and _is_real(belief, message):
        return deeds.having_done(belief, deeds.slew("Orcus"))
    if (lord := _SUMMONED_LORD.search(message)) and _is_real(belief, message):
        is_slain = message.startswith(("You kill", "You destroy"))
        others = tuple(name for name in belief.pursuers if name != lord[0])
        return belief.replace(pursuers=others if is_slain else (*others, lord[0]))
    return belief.replace(last_robbed=belief.result.turns) if THEFT.search(message) else belief


def _is_real(belief: Belief, message: str) -> bool:
    is_deluded = belief.display.status and "Hallu" in belief.status.conditions
    is_hearsay = "They say" in message or message.startswith("You read")
    return not (is_deluded or is_hearsay or _LIKENESS.search(message))
