"""Eating, from the pack or the floor."""

import re

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.walking import walk_to
from savescum.seeing.inventory import Item, parse_item

_OFFER = re.compile(r"There (?:is|are) (.*) here; eat")


@skill("eat [ITEM] [X,Y]", ignores=["hunger"])
def eat(player: Player, letter: str | None = None, square: int | None = None) -> str:
    """Eat an item, or what lies at a square, or else safe food from underfoot or the pack."""
    if letter:
        return _eat_from_pack(player, player.item(letter))
    if square is not None:
        walk_to(player, square)
    player.look.here()
    on_floor = [item for item in player.underfoot if item.group == "food"]
    objections = [guards.against_eating(player.belief, item, player.square) for item in on_floor]
    if square is None and all(objections) and (provisions := guards.provisions(player.belief)):
        return _eat_from_pack(player, provisions[0])
    if not on_floor:
        if player.status.hunger == "Satiated":
            player.guard(guards.CHOKING)
        raise Stop("there is no safe food here or in the pack" if square is None else "no food")
    if all(objections):
        player.guard(objections[0])

    def answer(question: str) -> str:
        offered = _OFFER.search(question)
        objection = not offered or guards.against_eating(
            player.belief, parse_item(offered[1]), player.square
        )
        return "n" if objection and not all(objections) else "y"

    return _swallow(player, player.command("e", {"; eat (it|one)": answer, "Continue eat": "n"}))


def _eat_from_pack(player: Player, food: Item) -> str:
    player.guard(guards.against_eating(player.belief, food))
    answers = {
        "; eat (it|one)": "n",
        "want to eat": food.letter,
        "Continue eat": "n",
        "Eat it": "n",
    }
    if food.name == "tin":
        answers["Eat it"] = "y"
    player.note(pack_changed=True)
    return _swallow(player, player.command("e", answers))


def _swallow(player: Player, said: str) -> str:
    player.look.here()
    if "You stop " in said:
        raise Stop("the meal was interrupted", "creature")
    if re.search(r"You (cannot|can't|don't have)", said):
        raise Stop(said)
    return "eaten"
