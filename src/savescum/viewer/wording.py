"""What the page calls a character, an ending, a place and an item."""

from savescum.engine.builds import Sight
from savescum.engine.views import Dungeon, Item, Outcome
from savescum.engine.views.dungeon import branch_of, floor_of
from savescum.engine.views.items import BLESSED, CURSED, READY, WIELDED

_WORDS = {
    "arc": "Archeologist", "bar": "Barbarian", "cav": "Caveman", "hea": "Healer", "kni": "Knight",
    "mon": "Monk", "pri": "Priest", "ran": "Ranger", "rog": "Rogue", "sam": "Samurai",
    "tou": "Tourist", "val": "Valkyrie", "wiz": "Wizard",
    "hum": "human", "elf": "elven", "dwa": "dwarven", "gno": "gnomish", "orc": "orcish",
    "law": "lawful", "neu": "neutral", "cha": "chaotic",
}  # fmt: skip
_FEMININE = {"cav": "Cavewoman", "pri": "Priestess"}

# By their names in dat/dungeon.def.
_SPECIAL_LEVELS = {
    "oracle": "The Oracle", "bigrm": "The Big Room", "rogue": "The Rogue Level",
    "medusa": "Medusa's Island", "castle": "The Castle", "valley": "The Valley of the Dead",
    "minetn": "Minetown", "minend": "Mines' End", "juiblex": "Juiblex's Swamp",
    "baalz": "Baalzebub's Lair", "asmodeus": "Asmodeus's Lair", "orcus": "Orcus Town",
    "wizard1": "The Wizard's Tower", "wizard2": "The Wizard's Tower",
    "wizard3": "The Wizard's Tower", "sanctum": "Moloch's Sanctum",
    "earth": "The Plane of Earth", "air": "The Plane of Air", "fire": "The Plane of Fire",
    "water": "The Plane of Water", "astral": "The Astral Plane",
}  # fmt: skip
_BLESSINGS = {BLESSED: "blessed", CURSED: "cursed"}
_VERBS = {
    Outcome.ASCENDED: "ascends",
    Outcome.DIED: "dies",
    Outcome.QUIT: "gives up",
    Outcome.PANICKED: "makes NetHack panic",
    Outcome.CRASHED: "crashes NetHack",
    Outcome.HUNG: "hangs NetHack",
}


def hero_name(character: str) -> str:
    """Such as `lawful dwarven Valkyrie`."""
    role, race, alignment, gender = character.split("-")
    title = _FEMININE.get(role, _WORDS[role]) if gender == "fem" else _WORDS[role]
    return f"{_WORDS[alignment]} {_WORDS[race]} {title}"


def deed_of(end: Sight, place: str, home: str) -> str:
    """How a run ends or, if it is unfinished, how far it has come."""
    if end.outcome is not Outcome.PLAYING:
        return _VERBS[end.outcome]
    hero = end.hero
    if place != home:
        return f"reaches {place.replace('The ', 'the ')}"
    if hero.depth > 1:
        return f"reaches depth {hero.depth}"
    return f"reaches turn {hero.turn:,}" if hero.turn > 1 else "sets out"


def place_name(dungeon: Dungeon, level: int) -> str:
    for name, special in dungeon.special_levels.items():
        if special == level and name in _SPECIAL_LEVELS:
            return _SPECIAL_LEVELS[name]
    # Leaving by the first staircase puts the hero on floor 0 (do.c: goto_level).
    if floor_of(level) == 0 or branch_of(level) >= len(dungeon.branches):
        return "Outside the dungeon"
    return dungeon.branch(level).name


def item_line(item: Item) -> tuple[str, str, str, str]:
    """Its letter, class, description and use. The name is the true one, known or not."""
    kind = item.object_class
    enchanted = kind in ("weapon", "armor") or (kind == "ring" and item.enchantment)
    words = (
        _BLESSINGS.get(item.blessing),
        f"{item.enchantment:+}" if enchanted else None,
        item.artifact or item.name,
        f"({item.enchantment})" if kind == "wand" else None,
        f"\N{MULTIPLICATION SIGN}{item.quantity}" if item.quantity > 1 else None,
    )
    return item.letter, kind, " ".join(filter(None, words)), _use(item)


def _use(item: Item) -> str:
    if item.worn & WIELDED:
        return "wielded"
    if item.worn & READY:
        return "ready"
    if item.worn:
        return "worn"
    return "lit" if item.lit else ""
