"""Picking things up and putting them down. What happened is read from the pack."""

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.using import call_by_label, use_up
from savescum.fair.skills.walking import walk_to
from savescum.seeing.identities import as_inferred, chance_of, narrowed
from savescum.seeing.inventory import Item, parse_item

WARD = "scroll of scare monster"


@skill("pickup [X,Y] [TEXT]", ignores=["hunger"])
def pickup(player: Player, square: int | None = None, words: str | None = None) -> str:
    """Pick up what lies here or at a square: all, or what has TEXT in its name.

    Leaves what is for sale, would be a burden, turns one to stone, or may be a loadstone.
    """
    # Gold, and what the hero threw, come into the pack on arrival.
    haul = Haul(player, words)
    if square is not None and square != player.square:
        walk_to(player, square)
    player.look.here()
    if not [item for item in player.underfoot if haul.wants(item)]:
        missing = "there is no such thing here" if words else "there is nothing here"
        return haul.report("picked up", missing)
    player.note(pack_changed=True)
    said = player.press(",") + haul.choose()
    return haul.report("picked up", haul.finish(said) or "nothing was picked up")


@skill("drop ITEM", ignores=["hunger"])
def drop(player: Player, letter: str) -> None:
    """Drop an item. In a shop, this sells it."""
    if not player.status.burden:
        _spurn(player)
    player.note(too_wide=False)  # The next gap will tell.
    try:
        use_up(player, "d", letter, {"Sell (it|them)": "y", "Will you accept": "n"})
    finally:
        if player.belief.display.wants_command:
            player.look.here()


@skill("ward ITEM", ignores=["low health", "creature", "hunger"])
def ward(player: Player, letter: str) -> None:
    """Drop a scroll of scare monster. Nearly all who come to it flee, even in Gehennom."""
    if not chance_of(player.belief, player.item(letter), [WARD]):
        raise Stop(f"{player.item(letter).text} is no {WARD}")
    one_of_them = {"want to drop": f"1{letter}", "Sell (it|them)|Will you accept": "n"}
    use_up(player, "d", letter, one_of_them)
    player.note_on_level(wards=player.level.wards | 1 << player.square)
    player.look.here()


@skill("autopickup", ignores=["hunger"])
def autopickup(player: Player) -> str:
    """Switch off the picking up of things in passing, or on again. Takes no time."""
    said = player.command("@")
    player.note(picks_up="OFF" not in said)
    return said


def _spurn(player: Player) -> None:
    player.note_on_level(spurned=player.level.spurned | 1 << player.square)


class Haul:
    """What comes into the pack from now on, and what the guards leave behind."""

    def __init__(self, player: Player, words: str | None) -> None:
        self._player, self._words = player, (words or "").lower()
        self._had = {item.letter: item.count for item in player.inventory}
        self._refused: dict[str, str] = {}

    def _matches(self, item: Item) -> bool:
        return self._words in item.text.lower()

    def wants(self, item: Item) -> bool:
        if not self._matches(item):
            return False
        if not self._player.insists and (objection := guards.against_lifting(item)):
            self._refused[item.text] = objection
        return item.text not in self._refused

    def choose(self) -> list[str]:
        return self._player.choose(lambda entry: self.wants(parse_item(entry.text)))

    def finish(self, said: list[str]) -> str:
        """Decline what would be a burden. Returns all that the game said."""
        player = self._player
        while (prompt := player.prompt) and "Continue?" in prompt.question:
            if not player.insists:
                _spurn(player)
            said = [*said, prompt.question, *player.press("y" if player.insists else "n")]
        # No other scroll crumbles as it is lifted (pickup.c: pickup_object).
        if any("to dust" in line for line in said) and (scroll := call_by_label(player)):
            player.cancel()
            player.conclude(narrowed(player.belief, scroll, [WARD]))
            player.look.at_discoveries()
        player.cancel()
        player.look.here()
        if not any(as_inferred(player.belief, it).name == WARD for it in player.underfoot):
            player.note_on_level(wards=player.level.wards & ~(1 << player.square))
        return " ".join(said)

    def report(self, verb: str, if_nothing: str) -> str:
        player = self._player
        if player.belief.pack_changed:
            player.look.at_pack()
        gained = [
            (f"{item.count - had} more, for " if had else "") + f"{item.letter} - {item.text}"
            for item in player.inventory
            if item.count > (had := self._had.get(item.letter, 0)) and self._matches(item)
        ]
        left = [f"left {text}: {objection}" for text, objection in self._refused.items()]
        if not gained:
            raise Stop("; ".join(left), "guard") if left else Stop(if_nothing)
        return "; ".join([f"{verb} {', '.join(gained)}", *left])
