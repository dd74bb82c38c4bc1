"""Wielding, wearing, training and paying."""

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.using import use
from savescum.seeing.belief import Belief
from savescum.seeing.identities import having_tested
from savescum.seeing.inventory import Item
from savescum.seeing.terminal import ENTER

# What must come off before something goes on or comes off (do_wear.c: canwearobj).
_WORN_OVER = {"suit": ("cloak",), "shirt": ("cloak", "suit")}


@skill("wield ITEM", ignores=["hunger"])
def wield(player: Player, letter: str) -> None:
    """Take a weapon in hand, or none with `-`."""
    if letter == "-":
        player.note(pack_changed=True)
        said = player.command("w", {"to wield": letter})
        player.look.at_pack()
        if any(item.wielded for item in player.inventory):
            raise Stop(said)
        return
    player.guard(guards.against_equipping(player.item(letter)))
    said = use(player, "w", letter)
    if not player.item(letter).wielded:
        raise Stop(said)


@skill("wear ITEM")
def wear(player: Player, letter: str) -> None:
    """Put on armour, a ring, an amulet or a blindfold, first taking off what is in the way."""
    item = player.item(letter)
    if item.worn:
        return
    player.guard(guards.against_equipping(item))
    outer = _uncover(player, item)
    for old in _worn_in(player.belief, item.slot):
        _take_off(player, old)
    for piece in (item, *reversed(outer)):
        _put_on(player, piece)


@skill("remove ITEM")
def remove(player: Player, letter: str) -> None:
    """Take off something that is worn."""
    if not (item := player.item(letter)).worn:
        raise Stop(f"{item.text} is not being worn")
    outer = _uncover(player, item)
    _take_off(player, item)
    for piece in reversed(outer):
        _put_on(player, piece)


def _worn_in(belief: Belief, slot: str | None) -> list[Item]:
    return [item for item in belief.inventory if slot and item.worn and item.slot == slot]


def _uncover(player: Player, item: Item) -> list[Item]:
    outer = [
        old for slot in _WORN_OVER.get(item.slot or "", ()) for old in _worn_in(player.belief, slot)
    ]
    for old in outer:
        _take_off(player, old)
    return outer


def _take_off(player: Player, item: Item) -> None:
    player.guard(guards.against_baring_hands(player.belief, item))
    said = use(player, "T" if item.slot else "R", item.letter)
    if player.item(item.letter).worn:
        raise Stop(said)


def _put_on(player: Player, item: Item) -> None:
    said = use(player, "W" if item.slot else "P", item.letter, {"Right or Left": "r"})
    if not player.item(item.letter).worn:
        raise Stop(said)
    if item.group == "ring":
        player.conclude(having_tested(player.belief, "wear", item.appearance))


@skill("enhance", ignores=["hunger"])
def enhance(player: Player) -> None:
    """Advance the first weapon or spell skill that is ready."""
    player.note(can_enhance=False, reviewed=None)
    player.press(f"#enhance{ENTER}")
    if player.prompt:
        player.press("n")  # Debug mode offers to skip the practice.
    if not any("You are now" in line for line in player.choose(lambda _: True)):
        raise Stop("no skill is ready")


@skill("review", ignores=["hunger"])
def review(player: Player) -> str:
    """List the spells known, with their letters, and the skills trained. Takes no time."""
    player.look.at_abilities()
    belief = player.belief
    player.note(reviewed=(belief.status.experience, belief.status.armor_class))
    spells = [f"{s.letter} - {s.name} ({s.failure}% to fail)" for s in belief.spells]
    trained = [
        f"{name} ({level})" for name, level in belief.training.items() if level != "Unskilled"
    ]
    return f"spells: {', '.join(spells) or 'none'}; skills: {', '.join(trained) or 'none'}"


@skill("pay", ignores=["hunger"])
def pay(player: Player) -> None:
    """Pay the shopkeeper for everything on the bill."""
    player.note(pack_changed=True)
    gold = player.status.gold
    said = player.command("p", {"Itemized": "n", r"Pay\?": "y"})
    player.look.at_pack()
    if unpaid := [item.text for item in player.inventory if item.for_sale]:
        raise Stop(f"still not paid for: {', '.join(unpaid)}.  {said}")
    if player.status.gold == gold and "credit" not in said:
        raise Stop(said)
