"""Making scrolls, and using those that enchant."""

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.gear import remove
from savescum.fair.skills.using import read, use
from savescum.seeing.identities import inferred_pack
from savescum.seeing.inventory import Item
from savescum.seeing.terminal import ENTER

_DISCOVERIES = "\\"


@skill("write ITEM ITEM TEXT")
def write(player: Player, marker: str, paper: str, name: str) -> str:
    """With a magic marker, on blank paper, write the scroll that TEXT names."""
    text, name = player.item(marker).text, name.removeprefix("scroll of ")
    player.item(paper)
    messages = player.belief.messages
    is_known = f"scroll of {name}" in player.command(_DISCOVERIES)
    player.note(messages=messages)
    # One that is in the pack can be copied by its label (write.c: dowrite, label_known).
    models = (it for it in inferred_pack(player.belief) if it.name == f"scroll of {name}")
    if not is_known and (model := next(models, None)):
        name = model.appearance.removeprefix("scroll labeled ")
    elif not is_known:
        player.guard("an undiscovered scroll seldom comes out, and the ink is lost")
    answers: dict[str, Answer] = {"write on": paper, "type of scroll": name + ENTER}
    said = use(player, "a", marker, answers)
    if "too dry" in said or "dries out" in said:
        player.note(dud_wands=(*player.belief.dud_wands, text))
    if " - " not in said:
        raise Stop(said)
    return said


def is_fully_enchanted(armor: Item) -> bool:
    """More may destroy it (read.c: seffects)."""
    return (armor.enchantment or 0) > (5 if armor.name.startswith("elven") else 3)


@skill("enchant ITEM")
def enchant(player: Player, scroll: str) -> None:
    """Read a scroll of enchant armor, after taking off the pieces that it could destroy."""
    player.item(scroll)
    for piece in player.inventory:
        if piece.slot and piece.worn and is_fully_enchanted(piece):
            remove(player, piece.letter)
    read(player, scroll)
