"""Experiments that tell what an item is."""

import re
from collections import Counter

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.lifting import Haul
from savescum.fair.skills.using import USUAL_WISH, note_wish
from savescum.fair.skills.walking import walk
from savescum.seeing import identities
from savescum.seeing.belief import Belief
from savescum.seeing.inventory import Item
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.screen.windows import Entry
from savescum.seeing.terminal import ENTER

# engrave.c: doengrave. The wands that are not here identify themselves.
_SIGNS = {
    "unsuccessfully fights": ("striking",),
    "slow down": ("slow monster",),
    "speed up": ("speed monster",),
    "bullet holes": ("magic missile",),
    "stop moving": ("sleep", "death"),
    "ice cubes": ("cold",),
    "vanishes": ("cancellation", "make invisible", "teleportation"),
    "now reads": ("polymorph",),
}
_SILENT = (
    "nothing", "undead turning", "opening", "locking", "probing", "secret door detection",
    "create monster",
)  # fmt: skip


@skill("engrave ITEM [TEXT]")
def engrave(player: Player, letter: str, wish: str | None = None) -> str:
    """Write with a wand, and report what it can be. TEXT is the wish, if it grants one."""
    wand, pack, wish = player.item(letter), player.belief.pack, wish or USUAL_WISH
    if wand.group != "wand":
        raise Stop(f"{wand.text} is no wand")
    if "Blind" in player.status.conditions:
        raise Stop("the wand's effect cannot be seen")
    player.guard(guards.against_engraving(wand))
    # Some wands act only on writing that is there already.
    answers: dict[str, Answer] = {
        "write with": "-",
        "add to the current": "n",
        "write in": f"x{ENTER}",
    }
    if "You write in" not in (said := player.command("E", answers)):
        raise Stop(said or "nothing can be written here")
    player.note_on_level(own_writing=player.level.own_writing | 1 << player.square)
    player.note(elbereth=None, pack_changed=True)
    player.check()
    answers = {
        "write with": letter,
        "add to the current": "y",
        "do you wish": wish + ENTER,
        "want to (write|add|burn|engrave|melt)": f"x{ENTER}",
    }
    said = player.command("E", answers)
    player.conclude(identities.having_tested(player.belief, "engrave", wand.appearance))
    player.look.at_pack()
    note_wish(player, pack, said, wish)
    if "too worn out" in said or "turns to dust" in said or letter not in player.belief.pack:
        player.note(dud_wands=(*player.belief.dud_wands, wand.text))
        return "it has no charges"
    effects = next((names for sign, names in _SIGNS.items() if sign in said), _SILENT)
    wand = player.item(letter)
    player.conclude(identities.narrowed(player.belief, wand, (f"wand of {e}" for e in effects)))
    return "it is a " + " or a ".join(k.name for k in identities.suspects(player.belief, wand))


@skill("gaze ITEM")
def gaze(player: Player, letter: str) -> str:
    """Look for traps and portals in a crystal ball. It often fails, and takes up to ten turns."""
    if player.item(letter).name != "crystal ball":
        raise Stop(f"{player.item(letter).text} is no crystal ball")
    player.note(pack_changed=True)
    said = player.command("a", {"use or apply": letter, "look for": "^"})
    if "You peer into" in said:
        player.conclude(identities.having_tested(player.belief, "gaze", player.level.key))
    return said


def of_unknown_blessing(belief: Belief) -> list[Item]:
    """The game leaves `uncursed` out for a priest, and where charges show (objnam.c: doname)."""
    if belief.role.startswith("Priest"):
        return []
    return [
        item
        for item in belief.inventory
        if not (item.blessing or item.worn or item.wielded or item.group == "coin")
        and not identities.is_tested(belief, "altar", item.text)
        # It would turn to dust (pickup.c: pickup_object).
        and item.name != "scroll of scare monster"
    ]


@skill("appraise")
def appraise(player: Player) -> str:
    """Walk to an altar, and learn there which items in the pack are cursed or blessed."""
    if not of_unknown_blessing(player.belief):
        raise Stop("every item's blessing is known")
    if not walk(player, lambda: player.level.squares(Terrain.ALTAR)):
        raise Stop("no known way leads to an altar")
    if player.status.conditions & {"Blind", "Hallu", "Lev"}:
        raise Stop("the altar's flashes cannot be made out")
    items = {item.letter: item for item in of_unknown_blessing(player.belief)}
    lying = _lying_here(player)
    player.note(pack_changed=True)
    player.press("D")
    player.choose(lambda entry: entry.text.startswith("All types"))
    player.choose(lambda entry: entry.key in items)
    player.cancel()
    player.look.at_pack()
    haul = Haul(player, None)
    said = player.press(",") + player.choose(lambda entry: _is_new(entry.text, lying))
    haul.finish(said)
    report = haul.report("took back", "nothing was learned")
    # Two of a kind may differ, so only what the game will never mark is noted.
    unmarked = (item.text for item in of_unknown_blessing(player.belief))
    player.conclude(identities.having_tested(player.belief, "altar", *unmarked))
    return re.sub(r"\d+ more, for ", "", report)


def _lying_here(player: Player) -> Counter[str]:
    """A look misses a pile that is longer than the screen, but the menu for lifting has it all."""
    player.look.here()
    lying = Counter(player.level.piles.get(player.square, ()))

    def count(entry: Entry) -> bool:
        lying[entry.text] += 1
        return False

    if not lying:
        player.press(",")
        player.choose(count)
    return lying


def _is_new(text: str, lying: Counter[str]) -> bool:
    """Of twins, as many stay as lay there before."""
    lying[text] -= 1
    return lying[text] < 0
