"""Boxes and bags. No key goes to a menu whose title has not been read."""

import re
from collections.abc import Mapping

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Player
from savescum.fair.skills.lifting import Haul
from savescum.fair.skills.walking import walk_to
from savescum.seeing.atlas import plan_of
from savescum.seeing.identities import as_inferred, narrowed
from savescum.seeing.inventory import Item
from savescum.seeing.screen.windows import Entry
from savescum.seeing.terminal import ENTER

_MOST_TRIES = 25
_MOST_BAGGED = 100


@skill("loot [X,Y] [TEXT]")
def loot(player: Player, square: int | None = None, words: str | None = None) -> str:
    """Take all, or what has TEXT in its name, out of the boxes and bags here or at a square.

    A lock is opened with a key, or else forced with the weapon in hand.
    """
    if square is not None:
        walk_to(player, square)
    haul, failure = Haul(player, words), Stop("there is no container here")
    said = ""
    pack = player.belief.pack
    for index, container in enumerate(_containers_here(player)):
        try:
            player.guard(guards.against_opening(container))
            _open_on_floor(player, index)
            said = _take_out(player, haul)
        except Stop as stop:
            if stop.cause not in ("failed", "guard"):
                raise
            player.cancel()
            failure = stop
        player.check()
    player.note_on_level(looted=player.level.looted | 1 << player.square)
    if not said:
        raise failure
    _recognise_wand(player, pack)
    return haul.report("took out", said)


def _recognise_wand(player: Player, pack_before: Mapping[str, str]) -> None:
    """The Castle's is alone in a chest, on an Elbereth (dat/castle.des)."""
    player.look.at_pack()
    belief = player.belief
    if belief.on_elbereth and plan_of(belief, belief.level).name == "castle":
        for item in (item for item in belief.inventory if item.letter not in pack_before):
            player.conclude(narrowed(player.belief, item, ["wand of wishing"]))


@skill("stash ITEM [ITEM]", ignores=["hunger"])
def stash(player: Player, letter: str, bag_letter: str | None = None) -> None:
    """Put the first item into the second, or into the first bag in the pack."""
    item = player.item(letter)
    bag = _bag(player, bag_letter, other_than=letter)
    player.guard(guards.against_touching(item) or guards.against_stashing(item, bag))
    _open_in_pack(player, bag)
    said = _pick(player, "Do what with", "stash one item")
    if not (prompt := player.prompt) or "want to stash" not in prompt.question:
        raise Stop(" ".join(said) or "the game did not ask what to stash")
    answer = player.command(letter)
    if "You put " not in answer:
        raise Stop(answer)
    kinds = (as_inferred(player.belief, item).name,) * min(item.count, _MOST_BAGGED)
    player.note(bagged=(*player.belief.bagged, *kinds)[-_MOST_BAGGED:])


@skill("unstash ITEM [TEXT]", ignores=["hunger"])
def unstash(player: Player, letter: str, words: str | None = None) -> str:
    """Take all, or what has TEXT in its name, out of a bag in the pack."""
    bag, haul = _bag(player, letter), Haul(player, words)
    player.note(bagged=player.belief.bagged if words else ())
    _open_in_pack(player, bag)
    return haul.report("took out", _take_out(player, haul))


def _bag(player: Player, letter: str | None, other_than: str = "") -> Item:
    if letter == other_than:
        raise Stop("nothing goes into itself")
    candidates = [player.item(letter)] if letter else player.inventory
    bags = [i for i in candidates if i.name in guards.CONTAINERS and i.letter != other_than]
    if not bags:
        raise Stop(f"{candidates[0].text} is no container" if letter else "the pack has no bag")
    return min(bags, key=lambda bag: bool(guards.against_opening(bag)))


def _open_in_pack(player: Player, bag: Item) -> None:
    player.guard(guards.against_opening(bag))
    player.note(pack_changed=True)
    said = player.press("a")
    if (prompt := player.prompt) and "use or apply" in prompt.question:
        said += player.press(bag.letter)
    if not player.menu:
        raise Stop(" ".join(said) or f"{bag.text} did not open")


def _containers_here(player: Player) -> list[Item]:
    player.look.here()
    return [item for item in player.underfoot if item.name in guards.CONTAINERS]


def _open_on_floor(player: Player, index: int) -> None:
    """Leaves the menu of that container open, counting from the top of the pile."""
    for _ in range(_MOST_TRIES):
        said = player.press(f"#loot{ENTER}")
        if (menu := player.menu) and index < len(menu.entries):
            said += _pick(player, "Loot which", menu.entries[index].text, menu.entries[index])
        elif (prompt := player.prompt) and "loot it?" in prompt.question:
            said += player.press("y")
        if player.menu:
            return
        player.cancel()
        player.check()
        if not any(line.endswith(" locked.") for line in said):
            raise Stop(" ".join(said) or "it did not open")
        _attack_lock(player)
        player.check()
    raise Stop("the lock holds")


def _attack_lock(player: Player) -> None:
    player.note(pack_changed=True)
    if key := player.belief.carried(*guards.KEYS):
        answers = {"use or apply": key.letter, "direction": ".", "(unlock it|its lock)": "y"}
        said = player.command("a", answers | {"; (lock|fix) it": "n"})
    else:
        said = player.command(f"#force{ENTER}", {"force its lock": "y"})
    if not re.search(r"You (succeed|give up|stop|resume|force|start)", said):
        raise Stop(f"it is locked: {said}")


def _take_out(player: Player, haul: Haul) -> str:
    """From a container's first menu. Returns what to say if nothing came out."""
    player.note(pack_changed=True)
    if (menu := player.menu) and " is empty" in menu.title:
        raise Stop("it is empty")
    said = _pick(player, "Do what with", "take something out")
    if (menu := player.menu) and "what type" in menu.title:
        # With things of one type only, that stands in the place of `All types`.
        first = next(entry for entry in menu.entries if not entry.text.startswith("Auto-select"))
        said += _pick(player, "Take out what type", first.text, first)
    if not (menu := player.menu) or menu.title != "Take out what?":
        raise Stop(" ".join(said) or "the game did not ask what to take out")
    return haul.finish(haul.choose()) or "it holds nothing of the kind"


def _pick(player: Player, title: str, text: str, entry: Entry | None = None) -> list[str]:
    """Choose one entry of the open menu, if that is the menu expected."""
    menu = player.menu
    if not menu or title not in menu.title:
        raise Stop(f"expected the menu `{title}`, not `{menu.title if menu else 'none'}`")
    if not (entry := entry or next((e for e in menu.entries if e.text.startswith(text)), None)):
        raise Stop(f"the menu `{menu.title}` does not offer `{text}`")
    return player.choose(lambda offered: offered == entry)
