"""Resting, praying and hiding behind Elbereth."""

import re

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop, intruder_among, stop_for_a_shrieker
from savescum.fair.player import Player
from savescum.fair.skills.using import note_spent
from savescum.nethack.monsters import species_in
from savescum.seeing.belief import Belief
from savescum.seeing.creatures import UNSEEN
from savescum.seeing.enemies import with_defiers
from savescum.seeing.identities import having_tested, is_tested
from savescum.seeing.terminal import ENTER

PASSING_CONDITIONS = frozenset({"Blind", "Conf", "Stun", "Hallu"})
_MOST_ENGRAVINGS, _TURNS_BETWEEN_LOOKS = 5, 4
_BLOW = re.compile(r"\b(It|The [\w -]+?) (?:hits|bites|stings|butts|kicks)!")
_WRITTEN = re.compile(r"You (write in|burn into|engrave in|melt into) the|You wipe")


@skill("rest [COUNT]", ignores=["low health", "creature"])
def rest(player: Player, turns: int | None = None) -> str:
    """Wait until healed and clear-headed, or for COUNT turns.

    An enemy that comes close stops it, unless Elbereth underfoot keeps that enemy off.
    So does a shriek.
    """
    end = player.status.turn + turns if turns else None
    known = player.threats()
    while True:
        status, sheltered = player.status, player.belief.is_sheltered
        if (
            end is None
            and status.hp == status.max_hp
            and not status.conditions & PASSING_CONDITIONS
        ):
            return "rested"
        if end is not None and status.turn >= end:
            return ""
        # The game itself stops a search when an enemy comes near (monmove.c: dochugw).
        stretch = 1 if player.threats() else 8 if sheltered or end is None else 20
        stretch = min(stretch, end - status.turn) if end else stretch
        said = player.command(f"{stretch}s" if stretch > 1 else "s")
        if sheltered and (stretch > 1 or _is_worth_a_look(player.belief, said)):
            _read_back(player, said)
        player.check()
        stop_for_a_shrieker(said)
        if sheltered and not player.belief.on_elbereth:
            raise Stop("Elbereth has worn away", "condition")
        near = [c for c in player.threats() if not (sheltered and c.respects_elbereth)]
        if intruder := intruder_among(near, known, player.square):
            raise Stop(f"{intruder.label} is close", "creature")
        known = near


def _is_worth_a_look(belief: Belief, said: str) -> bool:
    """After one turn, in which dust wears one time in 85 or so (allmain.c: moveloop)."""
    if belief.last_attacked == belief.turn or not belief.turn % _TURNS_BETWEEN_LOOKS:
        return True
    return bool(belief.threats(2)) and "turns to flee" not in said


@skill("pray", ignores=["hunger"])
def pray(player: Player) -> str:
    """Pray, if there is major trouble and it is likely to be safe."""
    player.guard(guards.against_prayer(player.belief))
    said = player.command(f"#pray{ENTER}", {"sure you want to pray": "y"})
    player.note(pack_changed=True)
    if "You begin praying" not in said:
        raise Stop(said)
    if guards.in_major_trouble(player.belief):
        raise Stop("the prayer did not help")
    if player.belief.god_is_angry:
        raise Stop("your god is angry")
    return "the prayer is over"


@skill("elbereth", ignores=["low health", "creature", "hunger"])
def elbereth(player: Player) -> str:
    """Write Elbereth in the dust, and read it back. It lasts until you move or attack."""
    return _write_elbereth(player, "-")


@skill("carve ITEM", ignores=["low health", "creature", "hunger"])
def carve(player: Player, wand: str) -> str:
    """Write Elbereth with a wand of digging or fire, which spoils no letter, as dust may."""
    player.guard(guards.against_engraving(player.item(wand)))
    player.note(pack_changed=True)
    return _write_elbereth(player, wand)


def _write_elbereth(player: Player, pen: str) -> str:
    player.guard(guards.against_elbereth(player.belief))
    answers = {
        "write with": pen,
        "add to the current": "n",
        "want to (write|burn|engrave|melt)": f"Elbereth{ENTER}",
    }
    for _ in range(_MOST_ENGRAVINGS):
        is_blind = "Blind" in player.status.conditions
        # Without sight, it is believed until an enemy attacks.
        player.note(elbereth=(player.level.key, player.square) if is_blind else None)
        said = player.command("E", answers)
        if "too worn out" in said:
            note_spent(player, pen)
        if not _WRITTEN.search(said):
            player.note(elbereth=None)
            if "cannot wipe out" in said:
                player.conclude(having_tested(player.belief, "write", _place(player.belief)))
            raise Stop(said or "nothing can be written here")
        player.note_on_level(own_writing=player.level.own_writing | 1 << player.square)
        player.note(elbereth_turn=player.status.turn)
        if "Blind" in player.status.conditions:
            if is_blind and not player.belief.on_elbereth:
                raise Stop("an enemy still attacks", "creature")
            player.note(elbereth=(player.level.key, player.square))
            return "written, but it cannot be read back"
        _read_back(player, said)
        if player.belief.on_elbereth:
            return "Elbereth is underfoot"
        player.check()
        answers["write with"] = "-"
    raise Stop("the word keeps coming out wrong")


def _read_back(player: Player, said: str) -> None:
    """Whoever has struck across the word, if it is whole, will do so again (monmove.c: onscary)."""
    player.look.here()
    belief = player.belief
    for blow in _BLOW.finditer(said) if belief.is_sheltered else ():
        striker = species_in(blow[1])
        if not striker or not (striker.symbol == "@" or "were" in striker.traits):
            belief = belief.replace(
                defier=striker.name if striker else UNSEEN, last_defied=belief.turn
            )
            player.conclude(belief.replace(creatures=with_defiers(belief, belief.creatures)))


def is_indelible(belief: Belief) -> bool:
    """What is engraved underfoot leaves no room for the word."""
    return is_tested(belief, "write", _place(belief))


def _place(belief: Belief) -> str:
    return f"{belief.level.key} {belief.square}"
