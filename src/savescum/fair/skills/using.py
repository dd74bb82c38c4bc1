"""Drinking, reading, zapping, applying and dipping."""

import re
from collections.abc import Mapping

from savescum.fair import guards
from savescum.fair.intents import skill
from savescum.fair.interrupts import Stop
from savescum.fair.player import Answer, Player
from savescum.fair.skills.walking import walk
from savescum.seeing import deeds, grid, vanishing
from savescum.seeing.identities import as_inferred, having_tested, having_wished, narrowed
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import SOKOBAN
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.screen.windows import Entry
from savescum.seeing.terminal import ENTER, ESCAPE
from savescum.seeing.tidings import with_bad_luck

USUAL_WISH = "blessed greased +2 gray dragon scale mail"
ACCURSED = "accursed"  # the name given to a horn whose curse shows only in use
# A wished thing is blessed, but comes with nothing to show it.
SPENT, WISHED = "spent", "wished"
_MOST_DUDS = 30
_CAMERA_RANGE = 80  # apply.c: use_camera
_REFUSED = re.compile(
    r"Never mind|silly thing|[Yy]ou (don't have|cannot|can't(?! see any)|aren't able|are unable)"
    r"|don't know how|You have no hands|You need hands|too hard to|out of (tins|film)|is empty"
    r"|seems to be empty|has no (oil|charges)|Nothing happens"
)
_MOST_WRESTS = 40
# One who had it already is told nothing (zap.c: zapyourself).
_GIFTS = {"wand of speed monster": "speed", vanishing.INVISIBILITY: "invisibility"}
# Of the scrolls that may not name themselves (read.c: seffects).
_SCROLL_SIGNS = {
    "someone is helping you|you need some help": "remove curse",
    "maniacal laughter|sad wailing": "scare monster",
    "hands begin to glow|hands glow|You feel confused": "confuse monster",
    "glows? silver|skin glows then fades": "enchant armor",
    "glows? blue|hands twitch": "enchant weapon",
    "skin itches": "destroy armor",
}
_CALL_PROMPT = re.compile(r"Call (?P<scroll>a scroll labeled (?P<label>[^:]+)):")
# apply.c: use_unicorn_horn
_HORNS_CURSE = re.compile(
    r"You (feel (deathly sick|even worse|much worse|\w+!)|suddenly feel|stagger|are unable to hear)"
    r"|A cloud of darkness|Oh wow!"
)
_MYSTERIES = ("Amulets", "Rings", "Wands", "Scrolls", "Armor", "Potions")


def use(player: Player, keys: str, letter: str, answers: Mapping[str, Answer] | None = None) -> str:
    """Give a command on an item. A question that the intent has no answer to is a failure."""
    player.item(letter)
    player.note(pack_changed=True)
    unanswered: list[str] = []
    letters = iter(letter)

    def decline(question: str) -> str:
        unanswered.append(question)
        return ESCAPE

    def name_item(question: str) -> str:
        return next(letters, None) or decline(question)

    usual: dict[str, Answer] = {"^What do you want to": name_item, "^Call ": ESCAPE, "": decline}
    said = player.command(keys, {**(answers or {}), **usual})
    if unanswered:
        raise Stop(f"the intent has no answer to `{unanswered[0]}`  {said}".strip())
    return said


def use_up(player: Player, keys: str, letter: str, answers: Mapping[str, Answer]) -> None:
    """The same for a command that takes something out of the pack."""
    item = player.item(letter)
    _expect_fewer(player, item, use(player, keys, letter, answers))


def has_fewer(player: Player, item: Item) -> bool:
    player.look.at_pack()
    # Its letter may have gone to something else, such as a wish.
    now = parse_item(player.belief.pack.get(item.letter, ""))
    return now.group != item.group or now.count < item.count or not now.text


def _expect_fewer(player: Player, item: Item, said: str) -> None:
    if not has_fewer(player, item):
        raise Stop(said or f"{item.text} is still in the pack")


def _expect_effect(said: str) -> None:
    if _REFUSED.search(said):
        raise Stop(said)


@skill("quaff ITEM", ignores=["hunger"])
def quaff(player: Player, letter: str) -> None:
    """Drink a potion."""
    use_up(player, "q", letter, {"Drink (from )?the": "n"})


@skill("read ITEM [ITEM]", ignores=["hunger"])
def read(player: Player, letter: str, target: str | None = None) -> None:
    """Read a scroll or a book. The second item is the one to identify or charge, if it asks."""
    item = player.item(letter)
    player.note(pack_changed=True)
    said = player.press("r")
    if player.prompt:
        said += player.press(letter)
    if (prompt := player.prompt) and prompt.kind == "item" and target:
        said += player.press(target)
    for _ in player.belief.pack:
        if not (menu := player.menu) or not menu.entries:
            break
        chosen = min(menu.entries, key=lambda entry: (entry.key != target, _rank(entry))).key
        said += player.choose(lambda entry, key=chosen: entry.key == key)  # type: ignore[misc]
    unanswered = player.prompt
    if any(re.search(sign, " ".join(said)) for sign in _SCROLL_SIGNS):
        call_by_label(player)
    player.cancel()
    if item.group == "scroll":
        _expect_fewer(player, item, " ".join(said))
        note_guilt(player, " ".join(said))
        _learn_from_scroll(player, item, target, " ".join(said))
        player.look.at_discoveries()
    else:
        _expect_effect(" ".join(said[:1]))
    if unanswered and not unanswered.question.startswith("Call "):
        raise Stop(f"it was read, but the intent has no answer to `{unanswered.question}`")


def call_by_label(player: Player) -> Item | None:
    """If the game asks what to call a scroll. A marker can then copy it (write.c: label_known)."""
    if not (player.prompt and (asked := _CALL_PROMPT.match(player.prompt.question))):
        return None
    player.press(asked["label"] + ENTER)
    player.note(pack_changed=True)
    return parse_item(asked["scroll"])


def _rank(entry: Entry) -> tuple[bool, int]:
    """Among the things that could be identified."""
    order = (*_MYSTERIES, entry.heading).index(entry.heading)
    return not parse_item(entry.text).is_mystery, order


def _learn_from_scroll(player: Player, scroll: Item, target: str | None, said: str) -> None:
    belief = having_tested(player.belief, "read", scroll.appearance)
    for sign, name in _SCROLL_SIGNS.items():
        if re.search(sign, said) and "Conf" not in belief.status.conditions:
            belief = narrowed(belief, scroll, [f"scroll of {name}"])
    # An artifact always warns so once it is past +5 (wield.c: chwepon).
    for weapon in belief.inventory if "vibrates unexpectedly" in said else ():
        belief = having_tested(belief, "enchant", weapon.appearance) if weapon.wielded else belief
    player.conclude(belief)
    if as_inferred(belief, scroll).name == "scroll of charging" and target in belief.pack:
        _note_charged(player, player.item(target or ""))


def _note_charged(player: Player, wand: Item) -> None:
    belief = having_tested(player.belief, "charge", wand.name)
    belief = belief.replace(dud_wands=tuple(it for it in belief.dud_wands if it != wand.text))
    if as_inferred(belief, wand).name == "wand of wishing":
        belief = deeds.having_done(belief, deeds.RECHARGED)
    player.conclude(belief)
    _unname(player, wand, SPENT)


@skill("uncurse ITEM ITEM")
def uncurse(player: Player, letter: str, scroll: str) -> None:
    """Wield the first item and read the second, as remove curse reaches only what is in use."""
    item = player.item(letter)
    if not (item.worn or item.wielded):
        shields = (it for it in player.inventory if it.worn and it.slot == "shield")
        for shield in shields if item.kind and item.kind.two_handed else ():
            use(player, "T", shield.letter)
        said = use(player, "w", letter, {"Wield .* instead": "y"})
        if not player.item(letter).wielded:
            raise Stop(said)
    read(player, scroll)
    _cleanse(player, item)


def _cleanse(player: Player, item: Item) -> None:
    _unname(player, item, ACCURSED)
    player.note(tainted=tuple(name for name in player.belief.tainted if name != item.name))


@skill("genocide ITEM TEXT", ignores=["hunger"])
def genocide(player: Player, letter: str, victims: str) -> None:
    """Read a scroll of genocide. TEXT is a species, whose whole class a blessed one wipes out."""
    player.guard(guards.against_genocide(player.belief, player.item(letter), victims))
    use_up(player, "r", letter, {"to genocide": victims + ENTER})
    player.conclude(deeds.having_done(player.belief, deeds.wiped_out(victims)))


@skill("wrest ITEM TEXT")
def wrest(player: Player, letter: str, wish: str) -> str:
    """Zap a spent wand of wishing for a while. One zap in 121 grants TEXT, and destroys it."""
    for _ in range(_MOST_WRESTS):
        pack = player.belief.pack
        said = use(player, "z", letter, {"do you wish": wish + ENTER})
        if "Nothing happens" not in said:
            note_wish(player, pack, said, wish)
            return said
        player.note(pack_changed=False)
        player.check()
    raise Stop("nothing has happened yet", "turns")


def note_wish(player: Player, pack_before: Mapping[str, str], said: str, wish: str) -> None:
    if "may wish" in said:
        player.look.at_pack()
        kept = {k: text for k, text in pack_before.items() if "wand of wishing" not in text}
        player.conclude(having_wished(player.belief, kept, wish))
        for item in player.inventory if wish == "blessed magic marker" else ():
            if item.name == "magic marker" and item.letter not in kept:
                _name(player, item, f"{WISHED} {len(player.belief.wishes)}")


@skill("zap ITEM [DIRECTION] [TEXT]", ignores=["hunger"])
def zap(player: Player, letter: str, direction: str | None = None, wish: str | None = None) -> None:
    """Zap a wand. `.` is at yourself and `>` is down. TEXT is the wish, if it grants one."""
    wand = player.item(letter)
    before, wish = player.belief, wish or "uncursed magic marker"
    answers: dict[str, Answer] = {"do you wish": wish + ENTER}
    if direction:
        player.guard(guards.against_zapping(player.belief, wand, direction))
        answers["direction"] = direction
    said = use(player, "z", letter, answers)
    player.look.at_pack()
    note_wish(player, before.pack, said, wish)
    player.note(last_zap=player.status.turn)
    note_guilt(player, said)
    player.conclude(having_tested(player.belief, "zap", wand.appearance))
    if "floor here is too hard" in said:
        player.note_on_level(undiggable=True)
    is_empty = "Nothing happens" in said
    if is_empty:
        note_spent(player, letter)
        raise Stop(said)
    if direction and direction not in "<>" and "explodes" not in said:
        aim = before.square + grid.STEPS.get(direction, 0)
        player.conclude(vanishing.having_zapped(before, player.belief, wand, aim))
    if direction == "." and (gift := _GIFTS.get(as_inferred(player.belief, wand).name)):
        player.note(gains=tuple(sorted({*player.belief.gains, gift})))
    is_mystery = not wand.kind and wand.appearance not in player.belief.suspects
    if is_mystery and player.belief.pack.get(letter) == wand.text:
        _note_dud(player, wand)
    _expect_effect(said)


def note_guilt(player: Player, said: str) -> None:
    """To break or make a boulder in Sokoban costs luck (trap.c: sokoban_guilt)."""
    if player.level.branch == SOKOBAN and ("falls apart" in said or " rumbles a" in said):
        player.conclude(with_bad_luck(player.belief, 1))


def note_spent(player: Player, letter: str) -> None:
    """It is remembered by its description, so that must not be another's too."""
    item = player.item(letter)
    _note_dud(player, item if " named " in item.text else _name(player, item, SPENT))


def _note_dud(player: Player, item: Item) -> None:
    player.note(dud_wands=(*player.belief.dud_wands[-_MOST_DUDS:], item.text))


def _unname(player: Player, item: Item, name: str) -> None:
    if f"named {name}" in item.text:
        _name(player, item, " ")  # A blank takes the name away (do_name.c: do_oname).


def _name(player: Player, item: Item, name: str) -> Item:
    player.press(f"#name{ENTER}")
    player.command("i", {"want to name\\?": item.letter, "want to name th": name + ENTER})
    player.look.at_pack()
    return player.item(item.letter)


@skill("apply ITEM [DIRECTION]", ignores=["hunger"])
def apply(player: Player, letter: str, direction: str | None = None) -> str:
    """Use a tool. The report quotes the game, since the effect may not show."""
    tool = player.item(letter)
    player.guard(guards.against_applying(tool))
    if tool.name in guards.DIGGING_TOOLS:
        player.guard(guards.against_digging(player.belief, tool, direction or ">"))
    elif direction and tool.name not in ("stethoscope", "leash", "saddle"):
        player.guard(guards.against_aiming(player.belief, direction, _CAMERA_RANGE))
    if tool.name in guards.KEYS and direction in grid.STEPS:
        door = player.square + grid.STEPS[direction]
        player.guard(guards.against_breaking_in(player.belief, door))
    if tool.name in guards.CONTAINERS and tool.name != "bag of tricks":
        player.guard(guards.against_opening(tool))
        raise Stop("a container is used with `stash` and `unstash`")
    answers: dict[str, Answer] = {"really sure|Unlock it|^Attach your": "y"}
    if direction:
        answers["direction"] = direction
    said = use(player, "a", letter, answers)
    if tool.name == "unicorn horn" and "Nothing happens" in said:
        player.note(drained=False)  # Otherwise nothing `seems` to (apply.c: use_unicorn_horn).
    if tool.name == "unicorn horn" and _HORNS_CURSE.match(said):
        _name(player, tool, ACCURSED)
    _expect_effect(said)
    return said


@skill("dip ITEM")
def dip(player: Player, letter: str) -> None:
    """Walk to a fountain and dip an item, as a lawful hero of level 5 does for Excalibur."""
    item = player.item(letter)
    player.guard(guards.against_dipping(player.belief))
    if not walk(player, lambda: player.level.squares(Terrain.FOUNTAIN)):
        raise Stop("no known way leads to a fountain")
    player.guard(guards.against_dipping(player.belief))  # The watch may have come into view.
    asked: list[str] = []

    def agree(question: str) -> str:
        asked.append(question)
        return "y"

    # Debug mode asks before a fountain dries up.
    answers: dict[str, Answer] = {"into the fountain": agree, "dip .* into|Dry up": ESCAPE}
    said = use(player, f"#dip{ENTER}", letter, answers)
    if "glows for a moment" in said:
        _cleanse(player, item)
    is_gone = "dries up" in said or "fountain disappears" in said
    if is_gone or not asked:
        player.note(level=player.level.with_terrain(player.square, Terrain.FLOOR))
    if not asked:
        raise Stop(f"there is no fountain here: {said}")
    _expect_effect(said.replace("Never mind", ""))
    if "floating high above" in said:
        raise Stop(said)
