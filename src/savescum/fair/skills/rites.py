"""Dealings with gods, priests and leaders."""

import re

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.using import use
from savescum.fair.skills.walking import walk, walk_to
from savescum.nethack.monsters import species_in
from savescum.seeing import deeds, grid
from savescum.seeing.identities import as_inferred
from savescum.seeing.inventory import parse_item
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import ENTER

# apply.c: use_bell, use_candelabrum; spell.c: deadbook
_SIGNS_OF_A_CURSE = {
    deeds.BELL: "^(?!.*unsettling shrill)",
    deeds.CANDELABRUM: "for a moment, then",
    deeds.BOOK: "runes appear scrambled",
}


@skill("chat DIRECTION [COUNT]")
def chat(player: Player, direction: str, gold: int | None = None) -> str:
    """Talk to a neighbour. A priest gives protection for COUNT gold, if 400 a level of yours."""
    place = player.level.key
    creature = player.belief.creature_at(player.square + grid.STEPS.get(direction, 0))
    answers: dict[str, Answer] = {"direction": direction, "How much": f"{gold or 0}{ENTER}"}
    if not creature:
        raise Stop("no one is there")
    said = player.command(f"#chat{ENTER}", answers)
    # One who is not ready is thrown out (quest.c: chat_with_leader).
    if creature.name == deeds.quest_of(player.belief).leader and player.level.key == place:
        player.conclude(deeds.having_done(player.belief, deeds.ASSIGNED))
    return said


@skill("offer ITEM")
def offer(player: Player, letter: str) -> str:
    """Walk to an altar, and offer a corpse from the pack, or the Amulet."""
    player.guard(guards.against_offering(player.belief, player.item(letter)))
    if not walk(player, lambda: player.level.squares(Terrain.ALTAR)):
        raise Stop("no known way leads to an altar")
    said = use(player, f"#offer{ENTER}", letter, {"sacrifice (it|one)": "n"})
    player.look.here()
    return said


@skill("sacrifice X,Y TEXT")
def sacrifice(player: Player, square: int, words: str) -> str:
    """Carry the corpse with TEXT in its name from a square to an altar, and offer it there."""
    walk_to(player, square)
    player.look.here()
    species = species_in(words)
    corpses = [i for i in player.underfoot if i.name == "corpse" and species_in(i.text) is species]
    if not corpses:
        raise Stop("no such corpse lies there")
    player.guard(guards.against_offering(player.belief, corpses[0]))
    player.note(pack_changed=True)
    said = player.press(",")
    said += player.choose(lambda entry: parse_item(entry.text) == corpses[0])
    if (prompt := player.prompt) and "Continue?" in prompt.question:
        said += player.press("y" if "a little trouble" in prompt.question else "n")
    player.cancel()
    player.look.here()
    player.look.at_pack()
    for item in player.inventory:
        if item.name == "corpse" and species_in(item.text) is species:
            return offer(player, item.letter) or ""
    raise Stop(" ".join(said) or "it was not picked up")


@skill("invoke")
def invoke(player: Player) -> str:
    """Walk to the vibrating square, light the Candelabrum, ring the Bell and read the Book."""
    relics = {as_inferred(player.belief, item).name: item for item in player.inventory}
    if missing := [name for name in deeds.RELICS if name not in relics]:
        raise Stop(f"the {missing[0]} is not in the pack")
    if not walk(player, lambda: player.level.vibrating):
        raise Stop("no known way leads to the vibrating square")
    bell, candelabrum, book = (relics[name] for name in deeds.RELICS)
    said = "" if ", lit)" in candelabrum.text else use(player, "a", candelabrum.letter)
    # The Book must be read within five turns of the ring (spell.c: deadbook).
    said += use(player, "a", bell.letter) + use(player, "r", book.letter)
    if deeds.INVOKED not in player.belief.deeds:
        tainted = (name for name, sign in _SIGNS_OF_A_CURSE.items() if re.search(sign, said))
        player.note(tainted=tuple(tainted))
        raise Stop(said)
    player.note(level=player.level.with_terrain(player.square, Terrain.STAIRS_DOWN))
    return "stairs lead down"
