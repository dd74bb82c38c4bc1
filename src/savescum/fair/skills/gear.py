"""Picking things up, putting them on, and using them."""

import re

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.walking import walk, walk_to
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.terminal import ENTER

# What must come off before something goes on or comes off (do_wear.c: canwearobj).
_WORN_OVER = {"suit": ("cloak",), "shirt": ("cloak", "suit")}
_MOST_DUDS = 30
_CANCELLED = re.compile(r"Never mind|silly thing|You (don't have|cannot|can't(?! see any))")


def _use(player: Player, keys: str, letter: str, answers: dict[str, Answer] | None = None) -> str:
    player.item(letter)
    player.note(pack_changed=True)
    return player.command(keys, (answers or {}) | {"^What do you want to": letter})


def _expect_effect(said: str) -> None:
    if _CANCELLED.search(said):
        raise Stop(said)


@skill("wield ITEM", ignores=["hunger"])
def wield(player: Player, letter: str) -> None:
    """Take a weapon in hand, or none with `-`."""
    if letter == "-":
        player.note(pack_changed=True)
        player.command("w", {"to wield": letter})
        return
    player.guard(guards.against_equipping(player.item(letter)))
    said = _use(player, "w", letter)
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
    said = _use(player, "T" if item.slot else "R", item.letter)
    if player.item(item.letter).worn:
        raise Stop(said)


def _put_on(player: Player, item: Item) -> None:
    said = _use(player, "W" if item.slot else "P", item.letter, {"Right or Left": "r"})
    if not player.item(item.letter).worn:
        raise Stop(said)


@skill("pickup [X,Y] [TEXT]", ignores=["hunger"])
def pickup(player: Player, square: int | None = None, words: str | None = None) -> None:
    """Pick up what lies here or at a square: all, or what has TEXT in its name.

    Leaves what is for sale, would be a burden, or turns one to stone.
    """
    if square is not None:
        walk_to(player, square)
    player.look.here()
    matching = [item for item in player.underfoot if (words or "").lower() in item.text.lower()]
    if not matching:
        raise Stop("there is no such thing here" if words else "there is nothing here")
    if all(objections := [guards.against_lifting(item) for item in matching]):
        player.guard(objections[0])

    player.note(pack_changed=True)
    said = player.press(",")
    said += player.choose(lambda entry: is_wanted(player, parse_item(entry.text), words))
    finish_lifting(player, said, "nothing was picked up")


def is_wanted(player: Player, item: Item, words: str | None) -> bool:
    allowed = player.insists or not guards.against_lifting(item)
    return allowed and (words or "").lower() in item.text.lower()


def finish_lifting(player: Player, said: list[str], if_silent: str) -> int:
    """Decline what would be a burden, and count the stacks that came into the pack."""
    while (prompt := player.prompt) and "Continue?" in prompt.question:
        said += [prompt.question, *player.press("y" if player.insists else "n")]
    player.cancel()
    player.look.here()
    if not (lifted := sum(bool(re.match(r"(You have .*?)?\S - ", line)) for line in said)):
        raise Stop(" ".join(said) or if_silent)
    return lifted


@skill("drop ITEM", ignores=["hunger"])
def drop(player: Player, letter: str) -> None:
    """Drop an item. In a shop, this sells it."""
    said = _use(player, "d", letter, {"Sell (it|them)": "y"})
    player.look.here()
    _expect_effect(said)


@skill("quaff ITEM", ignores=["hunger"])
def quaff(player: Player, letter: str) -> None:
    """Drink a potion."""
    _expect_effect(_use(player, "q", letter, {"Drink (from )?the": "n"}))


@skill("read ITEM [ITEM]", ignores=["hunger"])
def read(player: Player, letter: str, target: str | None = None) -> None:
    """Read a scroll or a book. The second item is the one to identify or charge, if it asks."""
    player.item(letter)
    player.note(pack_changed=True)
    said = player.press("r")
    if player.prompt:
        said += player.press(letter)
    if (prompt := player.prompt) and prompt.kind == "item" and target:
        said += player.press(target)
    for _ in player.belief.pack:
        if not (menu := player.menu) or not menu.entries:
            break
        keys = [entry.key for entry in menu.entries]
        chosen = target if target in keys else keys[0]
        said += player.choose(lambda entry, key=chosen: entry.key == key)  # type: ignore[misc]
    player.cancel()
    _expect_effect(" ".join(said[:1]))


@skill("zap ITEM [DIRECTION] [TEXT]", ignores=["hunger"])
def zap(player: Player, letter: str, direction: str | None = None, wish: str | None = None) -> None:
    """Zap a wand. `.` is at yourself and `>` is down. TEXT is the wish, if it grants one."""
    answers: dict[str, Answer] = {"do you wish": f"{wish or 'uncursed magic marker'}{ENTER}"}
    if direction:
        answers["direction"] = direction
    said = _use(player, "z", letter, answers)
    wand, duds = player.belief.pack[letter], player.belief.dud_wands
    player.look.at_pack()
    unchanged = player.belief.pack.get(letter) == wand and not parse_item(wand).kind
    if unchanged or "Nothing happens" in said:
        player.note(dud_wands=(*duds[-_MOST_DUDS:], wand))
    _expect_effect(said)


@skill("apply ITEM [DIRECTION]", ignores=["hunger"])
def apply(player: Player, letter: str, direction: str | None = None) -> None:
    """Use a tool."""
    player.guard(guards.against_applying(player.item(letter)))
    answers: dict[str, Answer] = {"really sure|Unlock it": "y"}
    if direction:
        answers["direction"] = direction
    _expect_effect(_use(player, "a", letter, answers))


@skill("dip ITEM")
def dip(player: Player, letter: str) -> None:
    """Walk to a fountain and dip an item, as a lawful hero of level 5 does for Excalibur."""
    player.item(letter)
    player.guard(guards.against_dipping(player.belief))
    if not walk(player, lambda: player.level.squares(Terrain.FOUNTAIN)):
        raise Stop("no known way leads to a fountain")
    said = _use(player, f"#dip{ENTER}", letter, {"into the fountain": "y"})
    if "dries up" in said or "fountain disappears" in said or "Never mind" in said:
        player.note(level=player.level.with_terrain(player.square, Terrain.FLOOR))


@skill("enhance", ignores=["hunger"])
def enhance(player: Player) -> None:
    """Advance the first weapon or spell skill that is ready."""
    player.note(can_enhance=False)
    player.press(f"#enhance{ENTER}")
    if player.prompt:
        player.press("n")  # Debug mode offers to skip the practice.
    if not any("You are now" in line for line in player.choose(lambda _: True)):
        raise Stop("no skill is ready")


@skill("pay", ignores=["hunger"])
def pay(player: Player) -> None:
    """Pay the shopkeeper for everything on the bill."""
    player.note(pack_changed=True)
    said = player.command("p", {"Itemized": "n", r"Pay\?": "y"})
    if "You bought" not in said and "You pay" not in said:
        raise Stop(said)
