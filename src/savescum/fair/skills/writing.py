"""Making scrolls, and using those that enchant."""

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.gear import remove
from savescum.fair.skills.using import note_spent, read, use
from savescum.seeing.identities import spelling_of
from savescum.seeing.inventory import Item
from savescum.seeing.terminal import ENTER


@skill("write ITEM ITEM TEXT")
def write(player: Player, marker: str, paper: str, name: str) -> str:
    """With a magic marker, on blank paper, write the scroll that TEXT names."""
    player.item(marker)
    player.item(paper)
    player.look.at_discoveries()
    name = name.removeprefix("scroll of ")
    if not (spelling := spelling_of(player.belief, name)):
        player.guard("an undiscovered scroll seldom comes out, and the ink is lost")
    answers: dict[str, Answer] = {"write on": paper, "type of scroll": (spelling or name) + ENTER}
    said = use(player, "a", marker, answers)
    if "too dry" in said or "dries out" in said:
        note_spent(player, marker)
    if " - " not in said:
        raise Stop(said)
    return said


def is_fully_enchanted(armor: Item) -> bool:
    """More may destroy it (read.c: seffects)."""
    return (armor.enchantment or 0) > (5 if armor.name.startswith("elven") else 3)


def is_scales(armor: Item) -> bool:
    return armor.name.endswith("dragon scales")


@skill("enchant ITEM")
def enchant(player: Player, scroll: str) -> None:
    """Read a scroll of enchant armor, after taking off the pieces that it could destroy.

    If dragon scales are worn, all else comes off, so that they turn into mail.
    """
    player.item(scroll)
    worn = [piece for piece in player.inventory if piece.slot and piece.worn]
    scales = next((it for it in worn if is_scales(it) and not is_fully_enchanted(it)), None)
    for piece in worn:
        is_in_the_way = scales and piece is not scales and piece.blessing != "cursed"
        if is_fully_enchanted(piece) or is_in_the_way:
            remove(player, piece.letter)
    read(player, scroll)
