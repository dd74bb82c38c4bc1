"""Set up odd meetings of item, monster, terrain and state, with the commands of debug mode."""

import re

from savescum.hunt.fuzz import vocabulary
from savescum.hunt.screen import actions, prompts
from savescum.hunt.screen.actions import TELEPORT, aimed
from savescum.hunt.screen.hands import Hands, Intent
from savescum.hunt.screen.prompts import WAYS
from savescum.seeing.terminal import COLUMNS

# cmd.c: extcmdlist
WISH, CREATE, LEVEL_TELEPORT, MAP = "\x17", "\x07", "\x16", "\x06"
POLYMORPH = "#polyself\n"

# objnam.c: readobjnam. A portal is left out, since one that is wished for leads nowhere.
TERRAIN = (
    "fountain", "throne", "sink", "altar", "grave", "tree", "iron bars", "pool", "lava",
    "arrow trap", "falling rock trap", "squeaky board", "bear trap", "land mine trap",
    "rolling boulder trap", "sleeping gas trap", "rust trap", "fire trap", "pit", "spiked pit",
    "hole", "trap door", "teleportation trap", "level teleporter", "web", "statue trap",
    "magic trap", "anti-magic field", "polymorph trap",
)  # fmt: skip
_MOODS = ("", "", "", "hostile ", "hostile ", "tame ", "tame ", "peaceful ")
# What a wish or a monster's name may do without.
DESCRIBING = re.compile(
    "|".join(rf"(?<!\S){re.escape(it)} " for it in vocabulary.ADJECTIVES)
    + r"|^\d+ |\b(blessed|cursed|uncursed|hostile|tame|peaceful) | named .*"
)
_RIDABLE = (
    "pony",
    "warhorse",
    "ki-rin",
    "black dragon",
    "winged gargoyle",
    "jabberwock",
    "titanothere",
)
_ENGULFERS = ("purple worm", "trapper", "fog cloud", "fire vortex", "ochre jelly", "air elemental")
_ODD_SPECIES = (
    "long worm", "cockatrice", "green slime", "gelatinous cube", "giant mimic", "vampire lord",
    "chameleon", "water nymph", "succubus", "giant eel", "kraken", "gremlin", "rust monster",
    "disenchanter", "leprechaun", "black pudding", "gas spore", "yellow light", "mind flayer",
    "troll", "Medusa", "werewolf", "arch-lich", "xorn", "stone giant", "cave spider",
    "rock piercer", "soldier", "Wizard of Yendor", "Death", "shade", "rock mole", "red dragon",
    "owlbear", "nurse",
)  # fmt: skip
_STATES = (
    ("ring of conflict", "P"), ("ring of polymorph", "P"), ("ring of teleportation", "P"),
    ("ring of levitation", "P"), ("blindfold", "P"), ("cursed fumble boots", "W"),
    ("water walking boots", "W"), ("levitation boots", "W"), ("jumping boots", "W"),
    ("amulet of life saving", "P"), ("amulet of magical breathing", "P"),
    ("amulet of unchanging", "P"), ("amulet of strangulation", "P"), ("gloves", "W"),
    ("silver dragon scale mail", "W"), ("potion of hallucination", "q"),
    ("potion of confusion", "q"), ("potion of levitation", "q"), ("potion of invisibility", "q"),
    ("scroll of punishment", "r"), ("scroll of punishment", "r"), ("scroll of punishment", "r"),
    ("blessed scroll of earth", "r"), ("cursed scroll of create monster", "r"),
    ("scroll of stinking cloud", "r"), ("blessed scroll of taming", "r"), ("leash", "a"),
    ("oil lamp", "a"), ("potion of oil", "a"), ("tallow candle", "a"), ("land mine", "a"),
    ("cockatrice corpse", "w"), ("cursed long sword", "w"), ("pick-axe", "a"),
    ("wand of digging", "z"), ("wand of cold", "z"), ("wand of polymorph", "z"),
    ("wand of teleportation", "z"), ("wand of undead turning", "z"), ("drum of earthquake", "a"),
)  # fmt: skip
_CONTAINERS = ("bag of holding", "cursed bag of holding", "chest", "ice box", "oilskin sack")


def order(hands: Hands, command: str, text: str) -> None:
    hands.do(command, Intent(text=text, is_eager=True))


def wish(hands: Hands, text: str) -> str | None:
    """The item's letter, if it came into the pack."""
    order(hands, WISH, text)
    return hands.gained


def _wish_for_anything(hands: Hands) -> tuple[str | None, str]:
    name, object_class = hands.words.thing(hands.dice)
    return wish(hands, vocabulary.adorned(hands.dice, name)), object_class


def _species(hands: Hands) -> str:
    return hands.dice.choice(_ODD_SPECIES if hands.dice.random() < 0.3 else hands.words.species)


def wish_and_use(hands: Hands) -> None:
    letter, object_class = _wish_for_anything(hands)
    if letter:
        actions.use(hands, letter, object_class)


def wish_and_leave(hands: Hands) -> None:
    """For monsters, traps and beams to meet."""
    if letter := _wish_for_anything(hands)[0]:
        hands.do(hands.dice.choice("ddt"), aimed(hands, letter))


def mix(hands: Hands) -> None:
    dice = hands.dice
    first = _wish_for_anything(hands)[0] if dice.random() < 0.8 else dice.choice("abcdefg")
    second = wish(hands, vocabulary.adorned(dice, dice.choice(hands.words.items["potion"])))
    if first and second:
        hands.do("#dip\n", Intent(first + second, is_eager=True))


def pack_up(hands: Hands) -> None:
    if letter := wish(hands, hands.dice.choice(_CONTAINERS)):
        for _ in range(hands.dice.randint(1, 3)):
            hands.do("a", Intent(letter))
        hands.do(hands.dice.choice(("d", "t", "#tip\n", "w", "a")), aimed(hands, letter))


def meet(hands: Hands) -> None:
    dice = hands.dice
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        order(hands, CREATE, dice.choice(_MOODS) + _species(hands))
    dice.choice((actions.fight, actions.fight, actions.wait, actions.meddle, wish_and_use))(hands)


def polymorph(hands: Hands) -> None:
    order(hands, POLYMORPH, _species(hands))
    if hands.dice.random() < 0.5:
        hands.do("#monster\n", aimed(hands))


def shape_the_ground(hands: Hands) -> None:
    dice = hands.dice
    here = hands.hero
    order(hands, WISH, dice.choice(TERRAIN))
    if dice.random() < 0.4:
        actions.use_this_square(hands)
    else:
        hands.do(dice.choice(list(WAYS)))
        actions.meddle(hands, here)


def stir_up_trouble(hands: Hands) -> None:
    name, verb = hands.dice.choice(_STATES)
    if letter := wish(hands, name):
        hands.do(verb, Intent(letter, target=hands.target(), is_eager=True))


def set_an_intrinsic(hands: Hands) -> None:
    if "wizintrinsic" in hands.words.commands:
        hands.do("#wizintrinsic\n")


def ride(hands: Hands) -> None:
    before = set(prompts.monsters_near(hands.scene.screen))
    order(hands, CREATE, "tame " + hands.dice.choice(_RIDABLE))
    steed = next((it for it in prompts.monsters_near(hands.scene.screen) if it not in before), None)
    if steed and (saddle := wish(hands, "blessed saddle")):
        hands.do("a", Intent(saddle, target=steed, is_eager=True))
        hands.do("#ride\n", Intent(target=hands.target(), is_eager=True))


def be_engulfed(hands: Hands) -> None:
    order(hands, CREATE, hands.dice.choice(_ENGULFERS))
    for _ in range(hands.dice.randint(1, 3)):
        hands.do("s")


def grow(hands: Hands) -> None:
    order(hands, "#levelchange\n", str(hands.dice.choice((1, 8, 15, 30, 30, 30))))


def change_level(hands: Hands) -> None:
    dice = hands.dice
    # The menu has the special levels, the other branches and the Planes.
    order(
        hands,
        LEVEL_TELEPORT,
        "?" if dice.random() < 0.5 else str(dice.randint(1, dice.choice((9, 50)))),
    )
    if dice.random() < 0.7:
        hands.do(MAP)
        visit(hands)


def visit(hands: Hands) -> None:
    if cell := actions.sight_worth_seeing(hands):
        down, across = hands.dice.choice([*WAYS.values(), (0, 0), (0, 0), (0, 0)])
        hands.do(TELEPORT, Intent(target=cell + down * COLUMNS + across, is_eager=True))
        actions.meddle(hands, cell)
