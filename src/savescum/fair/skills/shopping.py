"""Buying and paying."""

from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.gear import pay
from savescum.fair.skills.lifting import drop
from savescum.fair.skills.walking import walk_to
from savescum.seeing.inventory import parse_item


@skill("buy [X,Y] TEXT", ignores=["hunger"])
def buy(player: Player, square: int | None, words: str) -> str:
    """In a shop, pick up the first thing here or at a square with TEXT in its name, and pay."""
    if square is not None:
        walk_to(player, square)
    player.look.here()
    goods = (i for i in player.underfoot if i.for_sale and words.lower() in i.text.lower())
    if not (item := next(goods, None)):
        raise Stop("no such thing is for sale here")
    if (item.price or 0) > player.status.gold:
        raise Stop(f"it costs {item.price}, and the purse holds {player.status.gold}")
    player.note(pack_changed=True)
    said = player.press(",")
    entries = player.menu.entries if player.menu else ()
    chosen = next((e for e in entries if parse_item(e.text).appearance == item.appearance), None)
    said += player.choose(lambda entry: entry == chosen)
    if (prompt := player.prompt) and "Continue?" in prompt.question:
        said += player.press("y")
    player.cancel()
    player.look.here()
    player.look.at_pack()
    if not any(held.for_sale for held in player.inventory):
        raise Stop(" ".join(said) or "nothing was picked up")
    try:
        pay(player)
    except Stop as stop:
        if stop.cause == "failed":
            for unpaid in [held for held in player.inventory if held.for_sale]:
                drop(player, unpaid.letter)
        raise
    return f"bought {item.text}"
