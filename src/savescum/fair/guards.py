"""Known ways to die stupidly. Each function returns its objection, or None."""

import re
from collections.abc import Collection

from savescum.fair.interrupts import appetite
from savescum.nethack.heroes import innate_resistances
from savescum.nethack.monsters import Species, species_in, species_in_plural
from savescum.seeing import grid
from savescum.seeing.belief import Belief, Spell
from savescum.seeing.creatures import Creature
from savescum.seeing.identities import inferred_pack
from savescum.seeing.inventory import Item
from savescum.seeing.level import GEHENNOM, MINES
from savescum.seeing.screen.status import Status
from savescum.seeing.screen.symbols import Terrain

# The timeout starts at 300, and major trouble is heard at 200 or less (pray.c: can_pray).
FIRST_PRAYER_TURN = 105
# After a prayer it is rnz(350) (pray.c: pleased), which is at most 200 + 700 nine times in ten.
PRAYER_INTERVAL = 700
# A corpse is tainted once age / (10 + rn2(20)) passes 5, and from 4 it may cost 8 hit points
# (eat.c: eatcorpse). One that a kill has left is never cursed, which would add 2.
FRESH_TURNS, _WHOLESOME_TURNS, _MILD_ILLNESS = 56, 39, 8
POWER_PER_LEVEL = 5  # spell.c: spelleffects
DEADLY_CONDITIONS = frozenset({"Stone", "Slime", "Strngl", "FoodPois", "TermIll"})
BARE_HANDS = "bare hands"
CHOKING = "eating while satiated can choke you"
CONTAINERS = (
    "large box",
    "chest",
    "ice box",
    "sack",
    "oilskin sack",
    "bag of holding",
    "bag of tricks",
)

POWERS = {
    "magic resistance": (
        "gray dragon scale mail", "gray dragon scales", "cloak of magic resistance",
    ),
    "reflection": (
        "silver dragon scale mail", "silver dragon scales", "shield of reflection",
        "amulet of reflection",
    ),
}  # fmt: skip
DIGGING_TOOLS = ("pick-axe", "dwarvish mattock")
KEYS = ("skeleton key", "lock pick", "credit card")

# zap.c: weffects
_LONGEST_RAY = 13
_WANDS_THAT_BREAK = (
    "",
    "wand of digging",
    "wand of striking",
    "wand of fire",
    "wand of cold",
    "wand of lightning",
)
# zap.c: zapyourself
_HARMS_THE_ZAPPER = (
    "death", "fire", "cold", "lightning", "magic missile", "striking", "sleep", "polymorph",
    "cancellation",
)  # fmt: skip
_ATTACK_SPELLS = (
    "force bolt", "magic missile", "sleep", "drain life", "fireball", "cone of cold",
    "finger of death", "polymorph", "cancellation",
)  # fmt: skip
_OUTLASTS_A_CUBE, _PROOF_AGAINST_A_CUBE = 70, -12
# A tin is slow to open, and tripe may confuse and stun (eat.c: fprefx).
UNFIT_FOR_A_FIGHT = ("tin", "tripe ration")
NEVER_ROT = ("lichen", "lizard")
# eat.c: cprefx, cpostfx
_BAD_MEALS = {
    "bat": "stuns", "giant bat": "stuns", "stalker": "stuns", "violet fungus": "is hallucinogenic",
    "yellow mold": "is hallucinogenic", "green slime": "turns you to slime", "Death": "kills",
    "Famine": "kills", "Pestilence": "kills", "disenchanter": "takes an intrinsic",
}  # fmt: skip
# The kin of one werecreature or another (were.c: were_beastie).
_PACKS = (
    "sewer rat", "giant rat", "rabid rat", "jackal", "fox", "coyote", "wolf", "warg", "winter wolf",
)  # fmt: skip
_RACES = {"dwarven": "dwarf", "elven": "elf", "gnomish": "gnome", "human": "human"}
_UNSAFE_GROUND = {
    Terrain.WALL: "a wall", Terrain.WATER: "water", Terrain.LAVA: "lava",
    Terrain.BARRIER: "impassable",
}  # fmt: skip


def resistances(belief: Belief) -> frozenset[str]:
    innate = innate_resistances(belief.role, belief.race, belief.result.experience)
    return innate.union(belief.gains)


def wears(belief: Belief, power: str) -> bool:
    """Something that gives one of POWERS."""
    return any(item.worn and item.name in POWERS[power] for item in inferred_pack(belief))


def weapon_in_hand(belief: Belief) -> str:
    return next((item.appearance for item in belief.inventory if item.wielded), BARE_HANDS)


def against_square(belief: Belief, square: int) -> str | None:
    level, terrain = belief.level, Terrain(belief.level.terrain[square])
    if square in level.traps:
        return f"{grid.label(square)} is a trap"
    if terrain is Terrain.UNSEEN:
        what = "solid stone" if level.seen_closely >> square & 1 else "unknown"
        return f"{grid.label(square)} is {what}"
    if terrain in _UNSAFE_GROUND:
        return f"{grid.label(square)} is {_UNSAFE_GROUND[terrain]}"
    return None


def against_staggering(belief: Belief, targets: Collection[Creature] | None = None) -> str | None:
    """A confused or stunned step may go anywhere, and so may a blow (hack.c: domove).

    A step has no `targets`. One who aims takes the risk of hitting a pet.
    """
    if not belief.status.conditions & {"Conf", "Stun"}:
        return None
    bystanders = [c for c in belief.creatures if not c.is_threat and c not in (targets or ())]
    perils = belief.level.squares(Terrain.WATER, Terrain.LAVA)
    perils |= grid.set_of(c.square for c in bystanders if targets is None or c.attitude != "tame")
    if perils & grid.around(1 << belief.square):
        return "a stagger could end in water, in lava or against a creature"
    return None


def against_breaking_in(belief: Belief, door: int) -> str | None:
    if belief.level.watched:
        return "the watch arrests those who break a door"
    if grid.around(1 << door) & belief.level.shops:
        return "a shopkeeper kills for a broken door"
    # A closed shop has a notice in the dust outside (shknam.c: stock_room).
    if grid.beside(1 << door) & belief.level.notices:
        return "the writing outside may mark a closed shop, whose keeper kills for a broken door"
    return None


def is_critically_hurt(status: Status) -> bool:
    """pray.c: critically_low_hp"""
    level = status.experience
    divisor = 5 + sum(level >= rank for rank in (6, 14, 22, 30))
    return status.hp <= 5 or status.hp * divisor <= min(status.max_hp, 15 * level)


def in_major_trouble(belief: Belief) -> bool:
    """pray.c: in_trouble"""
    status = belief.status
    return (
        (is_critically_hurt(status) and not status.polymorphed and status.hp < status.max_hp)
        or appetite(status) >= 2
        or bool(status.conditions & DEADLY_CONDITIONS)
        or belief.lycanthropy
    )


def against_prayer(belief: Belief) -> str | None:
    turn = belief.status.turn
    if belief.level.branch == GEHENNOM:
        return "no god helps in Gehennom"
    if belief.god_is_angry:
        return "your god is angry"
    if turn < belief.unlucky_until:
        return f"a deed has spoiled your luck until about turn {belief.unlucky_until}"
    if belief.merit < 0:
        return "attacking a peaceful creature has put you out of favour: kill some enemies first"
    if belief.last_prayer is None and turn < FIRST_PRAYER_TURN:
        return f"it is too soon to pray before turn {FIRST_PRAYER_TURN}"
    last = None if belief.reconciled else belief.last_prayer
    if last is not None and turn - last < PRAYER_INTERVAL:
        return f"it is too soon: the last prayer was {turn - last} turns ago"
    return None if in_major_trouble(belief) else "there is no major trouble to spend a prayer on"


def against_melee(belief: Belief, creature: Creature) -> str | None:
    species, status = creature.species, belief.status
    if objection := against_harming(creature):
        return objection
    if species is None:
        return None
    # uhitm.c: passive
    if species.name == "floating eye" and "Blind" not in status.conditions:
        return "hitting a floating eye paralyses: shoot it or go round"
    is_cube = species.passive == "paralysis" and species.name != "floating eye"
    if is_cube and not _can_bear_paralysis(belief, creature):
        return f"hitting a {species.name} paralyses"
    if species.passive == "stoning" and not any(
        item.wielded or (item.worn and item.slot == "gloves") for item in belief.inventory
    ):
        return f"touching a {species.name} with bare hands turns you to stone"
    if objection := against_blast(belief, creature):
        return objection
    if status.hp <= (backlash := _backlash(belief, species)):
        return f"hitting a {species.name} may cost {backlash} hit points"
    return None


def _can_bear_paralysis(belief: Belief, cube: Creature) -> bool:
    if belief.status.hp >= _OUTLASTS_A_CUBE and belief.threats(8) in ([], [cube]):
        return True
    return belief.status.armor_class <= _PROOF_AGAINST_A_CUBE and not belief.threats(2)[1:]


def against_blast(belief: Belief, creature: Creature) -> str | None:
    """The hero is blamed for whomever it kills (explode.c: explode), seen or not."""
    if creature.name != "gas spore":
        return None
    near = (c for c in belief.creatures if grid.distance(c.square, creature.square) <= 2)
    friend = next((c for c in near if c.is_friendly), None)
    return friend and f"the blast of a gas spore may kill the {friend.name}"


def _backlash(belief: Belief, species: Species) -> int:
    for attack in species.attacks:
        if attack.effect in resistances(belief):
            continue
        harmful = attack.method == "passive" and attack.effect in ("acid", "cold", "fire", "shock")
        if harmful or attack.method == "death blast":
            # No dice stands for one more than its level, which is up to half above the base.
            return (attack.dice or species.level * 3 // 2 + 1) * attack.sides
    return 0


def against_flight(belief: Belief, threats: list[Creature]) -> str | None:
    """Running only gives free blows to what could not kill you in five rounds."""
    harm = 0.0
    for creature in threats:
        if not creature.species or creature.species.effects - {"physical", "sticking"}:
            return None
        harm += creature.species.damage
    if harm * 5 < belief.status.hp and all(c.species and c.species.level <= 1 for c in threats):
        return f"a {threats[0].name} is no danger: fight it"
    return None


def against_species_as_food(belief: Belief, species: Species) -> str | None:
    traits = species.traits
    unfussy = belief.role in ("Caveman", "Cavewoman") or belief.race == "orcish"
    if species.name in _BAD_MEALS:
        return f"a {species.name} {_BAD_MEALS[species.name]}"
    if "stoning" in species.effects:
        return f"a {species.name} turns you to stone"
    if traits & {"were", "shapeshifter"} or species.symbol == "m":
        return f"a {species.name} changes your form"
    if "teleports" in traits:
        return f"a {species.name} may make you teleport"
    if "poisonous" in traits and "poison" not in resistances(belief):
        return f"a {species.name} is poisonous"
    if "acidic" in traits and belief.status.hp <= 20:
        return f"a {species.name} is acidic"
    is_kin = _RACES.get(belief.race) in traits or (belief.lycanthropy and species.name in _PACKS)
    if not unfussy and is_kin:
        return "that is cannibalism"
    if not unfussy and "domestic" in traits and species.symbol in "df":
        return f"eating a {species.name} aggravates monsters"
    return None


def fresh_turns(belief: Belief) -> int:
    """The age up to which a corpse is safe for this hero."""
    return FRESH_TURNS if belief.status.hp > 2 * _MILD_ILLNESS else _WHOLESOME_TURNS


def against_eating(belief: Belief, food: Item, square: int | None = None) -> str | None:
    """`square` is where the food lies, if it is not in the pack."""
    if belief.status.hunger == "Satiated" and "wraith corpse" not in food.text:  # It is no food.
        return CHOKING
    if food.for_sale:
        return "it is not paid for"
    if food.name == "tin" and (species := species_in(food.text)):
        return against_species_as_food(belief, species)
    if food.name.startswith("glob of"):
        # It spoils as a corpse does (eat.c: doeat), and merges with older ones.
        species = species_in(food.name)
        harm = species and against_species_as_food(belief, species)
        return harm or "a glob is of unknown age, and an old one kills"
    if food.name == "egg":
        return "an egg may be rotten or a cockatrice's"
    if food.name != "corpse":
        return None
    if not (species := species_in(food.text)):
        return "the corpse is of an unknown kind"
    if species.name not in NEVER_ROT:
        if (died := belief.level.death_of(square or 0, species.name)) is None:
            return "the corpse is of unknown age, and an old one kills"
        if belief.status.turn - died > fresh_turns(belief):
            return f"the corpse is {belief.status.turn - died} turns old, and an old one kills"
    return against_species_as_food(belief, species)


def against_tin(belief: Belief, smell: str) -> str | None:
    """An open tin tells what is in it (eat.c: consume_tin)."""
    if not (found := re.search(r"It smells like (?:the )?([^.]*)", smell)):
        return None
    if "Hallu" in belief.status.conditions:
        return "a hallucinating hero cannot tell what it holds"
    species = species_in_plural(found[1])
    return against_species_as_food(belief, species) if species else f"it holds {found[1]}"


def provisions(belief: Belief) -> list[Item]:
    """The safe food in the pack, in the order in which to eat it."""
    food = [i for i in belief.inventory if i.group == "food" and not against_eating(belief, i)]
    # Tripe sickens, a tin is slow to open, and the others are cures.
    last = ("tripe ration", "tin", "lizard", "wolfsbane")
    return sorted(
        food,
        key=lambda item: (
            any(word in item.text for word in last) or item.blessing == "cursed",
            item.kind and item.kind.nutrition / max(1, item.kind.weight),
        ),
    )


def against_going_hungry(belief: Belief) -> str | None:
    if appetite(belief.status) < 2:
        return None
    unfit = UNFIT_FOR_A_FIGHT if belief.threats(3) else ()
    if food := [item for item in provisions(belief) if item.name not in unfit]:
        return f"you are {belief.status.hunger} with food in the pack: `eat {food[0].letter}`"
    return None


def against_empty_blow(belief: Belief, square: int) -> str | None:
    if belief.level.terrain[square] in (Terrain.WALL, Terrain.UNSEEN):
        return f"there is only stone at {grid.label(square)}"
    return None


def against_equipping(item: Item) -> str | None:
    if item.blessing == "cursed" and not item.wielded:
        return f"{item.text} would not come off again"
    return against_touching(item)


def against_lifting(item: Item) -> str | None:
    if item.name == "loadstone" or re.search(r"\bgray stones?\b(?! called)", item.text):
        return "a loadstone is very heavy, and cannot be dropped again"
    return "it is for sale" if item.for_sale else against_touching(item)


def against_touching(item: Item) -> str | None:
    species = species_in(item.text) if item.name == "corpse" else None
    if species and species.passive == "stoning":
        return f"touching {item.text} turns you to stone"
    return None


def against_baring_hands(belief: Belief, item: Item) -> str | None:
    """do_wear.c: Gloves_off"""
    held = (against_touching(other) for other in belief.inventory if other.wielded)
    return next(filter(None, held), None) if item.slot == "gloves" else None


def against_aiming(belief: Belief, direction: str, reach: int = 1) -> str | None:
    """For whatever is aimed: a blow, a missile, a wand or a tool."""
    squares = line_of(belief, direction, reach)
    in_line = [creature for creature in belief.creatures if squares >> creature.square & 1]
    for creature in in_line:
        if creature.attitude == "peaceful":
            return against_harming(creature)
    is_sideways = direction in grid.STEPS
    return against_staggering(belief, in_line) if is_sideways else None


def line_of(belief: Belief, direction: str, reach: int) -> int:
    """Up to and including the first wall or door. Up and down are the hero's own square."""
    squares, step = 0, grid.STEPS.get(direction, 0)
    for square in (belief.square + step * n for n in range(1, reach + 1)):
        if square < 0 or not grid.MAP >> square & 1:
            break
        squares |= 1 << square
        if belief.level.terrain[square] in (Terrain.WALL, Terrain.CLOSED_DOOR):
            break
    return squares


def against_zapping(belief: Belief, wand: Item, direction: str) -> str | None:
    if objection := against_aiming(belief, direction, _LONGEST_RAY):
        return objection
    effect = wand.name.removeprefix("wand of ")
    if direction == "." and effect in _HARMS_THE_ZAPPER:
        return f"a {wand.name} harms whoever it is zapped at"
    ray = line_of(belief, direction, _LONGEST_RAY)
    # Each square of the way out and back takes one from its range (zap.c: dobuzz).
    may_return = effect == "death" and 2 * ray.bit_count() <= _LONGEST_RAY + 1
    if may_return and not any(wears(belief, power) for power in POWERS):
        return "the death ray may bounce back"
    if wand.name not in _WANDS_THAT_BREAK or direction in ".<":
        return None
    return _against_damage(belief, ray, walls=wand.name in ("", "wand of digging"))


def against_casting(belief: Belief, spell: Spell, direction: str | None) -> str | None:
    if belief.status.power < POWER_PER_LEVEL * spell.level:
        return f"{spell.name} takes {POWER_PER_LEVEL * spell.level} power"
    if spell.name not in _ATTACK_SPELLS:
        return None
    if direction is None or direction in "<>":
        return f"{spell.name} needs a direction, and may come back from the floor or the ceiling"
    if direction == ".":
        return f"{spell.name} harms whoever it is cast at"
    ray = line_of(belief, direction, _LONGEST_RAY)
    if ray & belief.level.shops:
        return "a shopkeeper kills for damage to the shop"
    return against_aiming(belief, direction, _LONGEST_RAY) or _against_damage(belief, ray, False)


def against_genocide(belief: Belief, scroll: Item, victims: str) -> str | None:
    """read.c: do_class_genocide, do_genocide"""
    species = species_in(victims)
    symbol = species.symbol if species else victims
    kin = species_in(_RACES.get(belief.race, "orc"))
    if symbol in ("@", kin and kin.symbol) and scroll.blessing != "uncursed":
        return "if the scroll is blessed, that wipes out your own kind"
    # Either sex of a role stands for both.
    is_colleague = species and species.symbol == "@" and species.name[:4] == belief.role[:4].lower()
    if "Conf" in belief.status.conditions or species is kin or is_colleague:
        return "that wipes out your own kind"
    return "a cursed scroll sends in what it names" if scroll.blessing == "cursed" else None


def against_engraving(wand: Item) -> str | None:
    """engrave.c: doengrave"""
    return "a cursed wand may explode" if wand.blessing == "cursed" else None


def against_digging(belief: Belief, tool: Item, direction: str) -> str | None:
    """A tool that is applied is wielded, and hits whoever is in the way (dig.c: use_pick_axe2)."""
    square = belief.square + grid.STEPS.get(direction, 0)
    if direction == ".":
        return "that is a blow at yourself"
    if objection := against_equipping(tool) or against_aiming(belief, direction):
        return objection
    if creature := belief.creature_at(square):
        return against_melee(belief, creature)
    return _against_damage(belief, 1 << square, walls=True)


def _against_damage(belief: Belief, squares: int, walls: bool) -> str | None:
    level = belief.level
    doors = squares & level.squares(Terrain.CLOSED_DOOR)
    broken = doors | (squares & level.squares(Terrain.WALL) if walls else 0)
    if broken & grid.around(level.shops) or (walls and squares & level.shops):
        return "a shopkeeper kills for damage to the shop"
    if broken and level.watched:
        return "the watch arrests those who damage the town"
    return next(filter(None, (against_breaking_in(belief, at) for at in grid.members(doors))), None)


def against_elbereth(belief: Belief) -> str | None:
    return (
        None
        if belief.level.heeds_elbereth
        else "Elbereth has no power in Gehennom or on the Planes"
    )


def against_pushing(belief: Belief) -> str | None:
    if belief.status.conditions & {"Conf", "Stun"}:
        return "a stagger could push a boulder where it is lost, or end in a hole"
    return None


def against_stashing(item: Item, bag: Item) -> str | None:
    """A bag that is not identified may be one of holding (pickup.c: mbag_explodes)."""
    if not _may_be(bag, "bag of holding"):
        return None
    is_bag = _may_be(item, "bag of holding") or _may_be(item, "bag of tricks")
    is_wand = item.group == "wand" and item.name in ("", "wand of cancellation")
    is_spent = re.search(r"\(\d+:(0|-1)\)$", item.text) and " named " not in item.text
    may_hide_one = item.name in CONTAINERS and not re.match(r"an empty ", item.text)
    if ((is_bag or is_wand) and not is_spent) or may_hide_one:
        return f"{item.text} could blow up {bag.text}"
    return None


def against_opening(container: Item) -> str | None:
    if container.for_sale:
        return "it is for sale"
    if container.name == "bag of tricks":
        return "a bag of tricks holds only teeth and monsters"
    if container.blessing == "cursed" and _may_be(container, "bag of holding"):
        # pickup.c: boh_loss
        return "things vanish from a cursed bag of holding each time it is opened"
    return None


def _may_be(item: Item, bag: str) -> bool:
    """Until it is identified, every kind of bag is just `a bag`."""
    return item.name == bag or (
        item.name in CONTAINERS and bool(re.search(r"\bbag\b(?! of )", item.text))
    )


def against_applying(item: Item) -> str | None:
    return "applying a wand breaks it" if item.group == "wand" else None


def against_dipping(belief: Belief) -> str | None:
    # Only the town has fountains in the Mines, and its watch need not be in view.
    is_town = belief.level.watched or belief.level.branch == MINES
    return "the watch punishes those who dry up a fountain" if is_town else None


def against_offering(belief: Belief, item: Item) -> str | None:
    """pray.c: dosacrifice"""
    if not (species := species_in(item.text) if item.name == "corpse" else None):
        return None
    # A werecreature dies in its human form (mon.c: mondead).
    races = species.traits | ({"human"} if "were" in species.traits else set())
    if _RACES.get(belief.race, "orc") in races and belief.status.alignment != "Chaotic":
        return "your god abhors the sacrifice of your own race"
    if "unicorn" in species.name or " named " in item.text or "domestic" in species.traits:
        return "the sacrifice of a unicorn or a former pet may be an insult"
    return against_touching(item)


def against_leaving(belief: Belief) -> str | None:
    has_amulet = any(item.name == "Amulet of Yendor" for item in belief.inventory)
    if belief.status.depth == 1 and not has_amulet:
        return "these stairs leave the dungeon, which ends the game"
    return None


def against_harming(creature: Creature) -> str | None:
    return f"the {creature.name} is {creature.attitude}" if creature.is_friendly else None
