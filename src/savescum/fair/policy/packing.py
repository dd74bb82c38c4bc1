"""What is worth carrying, wielding and wearing."""

import collections
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from savescum.fair import guards
from savescum.fair.guards import POWERS
from savescum.fair.skills.lifting import WARD
from savescum.fair.skills.music import INSTRUMENTS
from savescum.fair.skills.using import ACCURSED, WISHED
from savescum.nethack.artifacts import ARTIFACTS, TALISMANS
from savescum.nethack.heroes import carrying_capacity, damage_bonus, strength_of
from savescum.seeing import grid
from savescum.seeing.belief import Belief
from savescum.seeing.deeds import AMULET, ASSIGNED, BELL, INVOKED, RELICS, held
from savescum.seeing.identities import inferred_pack
from savescum.seeing.inventory import GRAY_STONE, Item
from savescum.seeing.level import QUEST
from savescum.seeing.vanishing import INVISIBILITY

# The suit is chosen after the cloak and the shield, to give the power that they do not.
SLOTS = ("cloak", "shield", "suit", "helmet", "boots", "gloves", "shirt")
HEALING = ("potion of full healing", "potion of extra healing", "potion of healing")
BLANK, MARKER = "scroll of blank paper", "magic marker"
BAGS = ("bag of holding", "sack", "oilskin sack")
CONFLICT, FIREPROOF = "ring of conflict", "ring of fire resistance"
# A cursed one rouses the whole level (potion.c: peffects), and a Rogue's nemesis is walled in.
BAIT = "potion of invisibility"
POLYMORPH = "wand of polymorph"
LEVITATION, WISHING = "ring of levitation", "wand of wishing"
_MOST_ITEMS, _MOST_WANDS = 48, 10
# From this experience level, the hero has armor that is too good to risk.
_SEASONED = 9
# Left free for gold, and for what was guessed too light.
_SPARE_CAPACITY = 25
# Only so slight a load passes a diagonal gap (hack.c: cant_squeeze_thru), and a Caveman's Quest has
# no other way down (dat/Caveman.des).
_SLIM, _EAST_OF_THE_GAPS = 550, 12  # a weight, and a column
# To hit and to damage (weapon.c: weapon_hit_bonus, weapon_dam_bonus). Twenty blows make the
# unskilled basic, so that is valued by what it will soon be.
_TRAINING = {
    None: (-4, -2), "Unskilled": (-1, -0.3), "Basic": (0, 0), "Skilled": (2, 1), "Expert": (3, 2),
}  # fmt: skip
# The mean of what weapon.c: dmgval adds to the die, against small monsters.
_EXTRA_DAMAGE = {
    "mace": 1, "war hammer": 1, "flail": 1, "trident": 1, "battle-axe": 2.5, "morning star": 2.5,
    "broadsword": 2.5, "elven broadsword": 2.5, "runesword": 2.5,
}  # fmt: skip
_FINE_BONUS = 4  # to the damage of an artifact
_NOT_FOR_MELEE = ("", "bow", "sling", "crossbow", "polearms", "lance")
_THROWN = ("dagger", "dart", "shuriken")
_BAD_ARMOR = re.compile(r"levitation|fumbl|opposite alignment|dunce|conical|mummy wrapping")
POWERFUL = (*POWERS["magic resistance"], *POWERS["reflection"])
# What each is worth besides, in points of armor class.
_FINE_ARMOR = {
    "speed boots": 6, "gauntlets of power": 4, "cloak of displacement": 3, "cloak of protection": 6,
}  # fmt: skip
_POWERS_WORTH = {"magic resistance": 14, "reflection": 10}
_TREASURED = [*POWERFUL, *(name for name, worth in _FINE_ARMOR.items() if worth > 3)]
# The best first.
_GOOD_JEWELS = (
    "amulet of reflection", "amulet of life saving", "amulet of ESP", "amulet versus poison",
    "amulet of magical breathing", "ring of slow digestion", "ring of free action",
    "ring of protection", "ring of increase damage", "ring of see invisible",
    FIREPROOF, "ring of poison resistance", "ring of shock resistance",
    "ring of increase accuracy", "ring of gain strength",
)  # fmt: skip
_CHARGED = re.compile(r"protection|increase|gain")
# No win can do without these.
_VITAL = (*RELICS, WISHING, "scroll of charging")
NEEDED_TOOLS = (LEVITATION, "unicorn horn", "pick-axe")
_ONE_OF_EACH = (
    *((tool,) for tool in NEEDED_TOOLS), INSTRUMENTS, guards.KEYS, ("luckstone",),
    BAGS, (CONFLICT,), (FIREPROOF,),
)  # fmt: skip
_USEFUL = (
    *HEALING, "scroll of teleportation", "scroll of identify", "scroll of enchant armor",
    "scroll of enchant weapon", "scroll of remove curse", "scroll of genocide", "scroll of earth",
    "scroll of charging", WARD,
    "potion of gain level", "potion of gain ability", "wand of speed monster", "wand of opening",
    "wand of death", "wand of teleportation", "wand of striking", "wand of cold", "wand of digging",
    "wand of sleep", "wand of fire", "wand of lightning", "wand of magic missile",
    INVISIBILITY, POLYMORPH,
)  # fmt: skip
_RECHARGEABLE = (MARKER, "wand of death")
_ONE_WILL_DO = ("wand of speed monster", "wand of opening", INVISIBILITY, POLYMORPH)
_UNKNOWN_WEIGHTS = {"wand": 7, "amulet": 20, "ring": 3, "scroll": 5, "potion": 20, "gem": 1}
_STONE_WEIGHT = 10
_CORPSE_WEIGHTS = {"lichen": 20, "lizard": 10}


class Build(NamedTuple):
    """All of the hero that the worth of an item depends on."""

    role: str
    is_lawful: bool
    strength: int
    capacity: int
    training: tuple[tuple[str, str], ...]
    duds: tuple[str, ...]
    is_past_the_ritual: bool
    is_seasoned: bool
    is_slim: bool
    hopeless: frozenset[str]  # the appearances that can be nothing of use


def packing_of(belief: Belief) -> "Packing":
    status = belief.status
    strength = strength_of(status.attributes["St"])
    # Weakness from hunger takes a point of strength only for a while.
    strength += status.hunger in ("Weak", "Fainting", "Fainted")
    capacity = carrying_capacity(strength, int(status.attributes["Co"]))
    if is_slim := _must_squeeze(belief):
        capacity = min(capacity, _SLIM)
    build = Build(
        belief.role, status.alignment == "Lawful", strength, capacity - status.gold // 1000 * 10,
        tuple(belief.training.items()), belief.dud_wands, INVOKED in belief.deeds,
        status.experience >= _SEASONED, is_slim,
        _hopeless(tuple(belief.suspects.items()), bool(belief.wishes)),
    )  # fmt: skip
    return _packing(build, inferred_pack(belief))


def _must_squeeze(belief: Belief) -> bool:
    level = belief.level
    if not (belief.role.startswith("Cave") and level.branch == QUEST and level.floor == 1):
        return False
    if held(BELL) in belief.deeds:
        return grid.position(belief.square)[0] < _EAST_OF_THE_GAPS
    return ASSIGNED in belief.deeds


@functools.lru_cache(maxsize=16)
def _hopeless(
    suspects: tuple[tuple[str, tuple[str, ...]], ...], has_wished: bool
) -> frozenset[str]:
    prized = {*_USEFUL, *_GOOD_JEWELS, *_VITAL, LEVITATION, CONFLICT}
    prized -= {"wand of opening"} if has_wished else set()  # It is for the Castle.
    return frozenset(look for look, names in suspects if not prized.intersection(names))


def is_fodder(item: Item, hopeless: frozenset[str]) -> bool:
    """A scroll that is worth more as blank paper."""
    is_junk = (
        item.name not in (*_USEFUL, *_VITAL, BLANK) if item.kind else item.appearance in hopeless
    )
    return item.group == "scroll" and is_junk


def is_cursed(item: Item) -> bool:
    return item.blessing == "cursed" or f"named {ACCURSED}" in item.text


def is_artifact(item: Item) -> bool:
    return any(name in item.text for name in ARTIFACTS)


def is_talisman(item: Item) -> bool:
    return item.group == "tool" and any(name in item.text for name in TALISMANS)


def is_wished(item: Item) -> bool:
    return f"named {WISHED}" in item.text


def is_holy(item: Item) -> bool:
    is_water = item.name == "potion of water" or item.appearance == "clear potion"
    return "of holy water" in item.text or (is_water and item.blessing == "blessed")


def weight_of(item: Item) -> int:
    if item.name == "corpse":
        return item.count * next((w for n, w in _CORPSE_WEIGHTS.items() if n in item.text), 500)
    if GRAY_STONE in item.text:
        return item.count * _STONE_WEIGHT
    return item.count * (item.kind.weight if item.kind else _UNKNOWN_WEIGHTS.get(item.group, 50))


def is_stuck(item: Item) -> bool:
    is_welded = item.wielded and item.name != BELL  # It is no weapon (wield.c: will_weld).
    return item.blessing == "cursed" and (item.worn or is_welded or item.name == "loadstone")


class Packing:
    """The best use of some items. One on the floor is wanted if it would have a place among them,
    and one in the pack is dropped if it has none, so nothing is picked up only to be dropped.
    """

    def __init__(self, build: Build, items: Sequence[Item]) -> None:
        self._build, self._items, self._training = build, items, dict(build.training)
        self._verdicts: dict[str, bool] = {}
        self._extended: dict[Item, Packing] = {}
        # Metal spoils a spell (spell.c: percent_success), but mithril is worth more than that.
        is_caster = build.role == "Wizard" and not build.is_seasoned
        self._casts = is_caster and not any("mithril" in item.name for item in items)
        self._heals = build.role == "Healer" and not build.is_seasoned
        self._worn = [item for item in items if item.slot and item.worn]
        self.weapon = self._best_weapon()
        self.armor: dict[str, Item] = {}
        for slot in SLOTS:
            if best := self._best_armor(slot):
                self.armor[slot] = best
        self.launcher, self.missiles = self._best_missiles()
        self.capacity, self.hopeless = build.capacity, build.hopeless
        self.amulets, self.rings = self._best_jewels("amulet")[:2], self._best_jewels("ring")[:2]
        self.kept = self._fill()
        self.damage = max([self.blow(self.weapon), *map(self.shot, self.missiles[:1])])

    def wants(self, item: Item) -> bool:
        if item.text not in self._verdicts:
            is_possible = _has_a_use(item, self._build) and not self._outclasses(item)
            self._verdicts[item.text] = is_possible and item in self.with_(item).kept
        return self._verdicts[item.text]

    def _outclasses(self, item: Item) -> bool:
        """A quick test, for the armor and weapons that every soldier leaves."""
        if worn := self.armor.get(item.slot or ""):
            is_plain = not (item.name in _TREASURED or _may_be_harmful(item) or self._casts)
            return is_plain and self.armor_worth(item) < self.armor_worth(worn)
        if not (self.weapon and self.weapon.wielded and item.kind and item.group == "weapon"):
            return False
        is_plain = _is_for_melee(item) and item.kind.skill not in (*_THROWN, "long sword")
        is_plain &= not is_artifact(item)
        return is_plain and 2 * self.blow(item) < self.blow(self.weapon)

    def gain_from(self, item: Item) -> float:
        """In armor class or in damage, if it would be worn or wielded."""
        if not (item.slot or _is_for_melee(item)) or not self.wants(item):
            return 0
        better = self.with_(item)
        if better.weapon == item:
            return better.blow(item) - self.blow(self.weapon)
        if not item.slot or better.armor.get(item.slot) != item:
            return 0
        old = self.armor.get(item.slot)
        return better.armor_worth(item) - (self.armor_worth(old) if old else 0)

    def with_(self, item: Item) -> "Packing":
        if item not in self._extended:
            self._extended[item] = Packing(self._build, (*self._items, item))
        return self._extended[item]

    @property
    def has_artifact_weapon(self) -> bool:
        return bool(self.weapon and is_artifact(self.weapon))

    @property
    def has_fine_weapon(self) -> bool:
        """One that is worth a hero's scrolls to the end."""
        name = self.weapon.text if self.weapon else ""
        return any(it.damage >= _FINE_BONUS and key in name for key, it in ARTIFACTS.items())

    def has_power(self, power: str) -> bool:
        """From something that is worn or can be, without the loss of the other power."""
        sources = (item for item in self._items if item.name in POWERS[power])
        rivals = (self.armor.get(item.slot or "", item) for item in sources)
        return any(it.name in POWERS[power] or it.name not in POWERFUL for it in rivals)

    def blow(self, weapon: Item | None, hits: float = 0.7) -> float:
        """The mean damage of an attack, for a hero whose blows hit so often at the basic skill."""
        strength = damage_bonus(self._build.strength)
        if not weapon or not weapon.kind or not _is_for_melee(weapon):
            is_monk = self._build.role == "Monk"
            return 0.85 * (6.5 + strength) if is_monk else 0.7 * max(1, 1.5 + strength)
        kind, plus = weapon.kind, weapon.enchantment or 0
        to_hit, damage = _TRAINING.get(self._training.get(kind.skill), (3, 2))
        # Later on, half of all enemies are large.
        sides = sum(kind.damage) / 2 if self._build.is_seasoned else kind.damage[0]
        damage += (sides + 1) / 2 + _EXTRA_DAMAGE.get(kind.name, 0) + plus + strength
        damage += (
            sum(it.damage for name, it in ARTIFACTS.items() if name in weapon.text) - weapon.erosion
        )
        # It cannot hurt a thick hide (weapon.c: dmgval).
        damage *= 0.6 if kind.name == "bullwhip" and self._build.is_seasoned else 1
        return min(1, hits + (to_hit + plus) / 20) * max(1, damage)

    def shot(self, missile: Item) -> float:
        """The same for a throw, or a volley."""
        kind, role = missile.kind, self._build.role
        if not kind or not (kind.skill in _THROWN or (self.launcher and kind.skill == "bow")):
            return 0.5
        level = self._training.get(kind.skill)
        to_hit, damage = _TRAINING.get(level, (3, 2))
        damage += (kind.damage[0] + 1) / 2 + (missile.enchantment or 0)
        damage += 0 if kind.skill == "bow" else damage_bonus(self._build.strength)
        # dothrow.c: throw_obj
        most = 1 + (level == "Skilled") + 2 * (level == "Expert")
        most += (role, kind.skill) in (("Ranger", "bow"), ("Rogue", "dagger"))
        volley = (1 + min(most, missile.count)) / 2
        return min(1, 0.8 + to_hit / 20) * max(1, damage) * volley

    def _best_weapon(self) -> Item | None:
        if welded := next((i for i in self._items if i.wielded and is_stuck(i)), None):
            return welded
        shield_stays = any(i.slot == "shield" and is_stuck(i) for i in self._items)

        def worth(item: Item) -> float:
            both_hands = bool(item.kind and item.kind.two_handed)
            unknown = not item.wielded and item.blessing is None and item.enchantment is None
            if item.blessing == "cursed" or (both_hands and (shield_stays or unknown)):
                return 0
            # One of a stack is for throwing, but the game wields them all.
            risk = 0.5 * unknown + 2 * (item.count > 1)
            risk += both_hands * (2 if self._build.is_seasoned else 0.5)  # It rules out a shield.
            return (
                self.blow(item, 1 if self._build.is_seasoned else 0.7)
                - risk
                + 0.25 * item.wielded
                - weight_of(item) / 500
            )

        best = max(filter(_is_for_melee, self._items), key=worth, default=None)
        return best if best and worth(best) > self.blow(None) else None

    def _best_armor(self, slot: str) -> Item | None:
        covers = {"suit": ("suit", "cloak"), "shirt": ("shirt", "suit", "cloak")}.get(slot, (slot,))
        if any(is_stuck(item) and item.slot in covers for item in self._worn):
            return next((item for item in self._worn if item.slot == slot), None)
        worths = {item: self.armor_worth(item) for item in self._items if item.slot == slot}
        best = max(worths, key=worths.__getitem__, default=None)
        return best if best and worths[best] > 0 else None

    def armor_worth(self, item: Item) -> float:
        kind, role = item.kind, self._build.role
        if not kind or _BAD_ARMOR.search(item.name + item.text):
            return 0
        if item.blessing == "cursed" and item.name not in POWERFUL:
            return 0
        is_vouched_for = item.blessing or item.worn or role.startswith("Priest")
        if _may_be_harmful(item) and not is_vouched_for:
            return 0
        both_hands = self.weapon and self.weapon.kind and self.weapon.kind.two_handed
        is_novice_monk = role == "Monk" and not self._build.is_seasoned
        if item.slot == "shield" and (both_hands or is_novice_monk or self._casts):
            return 0
        if (role == "Monk" and item.slot == "suit") or (self._casts and kind.is_metal):
            return 0
        is_bulky = item.slot == "shield" and item.name != "small shield"
        if self._heals and (is_bulky or (item.slot == "suit" and kind.is_metal)):
            return 0
        protection = kind.protection + (item.enchantment or 0) - min(item.erosion, kind.protection)
        # One in ten is cursed, and most of those are worse than nothing (mkobj.c: mksobj).
        is_bare = all(other.slot != item.slot for other in self._worn)
        risk = 1.5 if self._build.is_seasoned and not is_bare else 0.3
        risk *= not item.blessing and not item.worn and item.enchantment is None
        burden = 7 * (kind.weight / self._build.capacity) ** 2 + kind.weight / 600
        return protection + self._magic_of(item) + 0.3 * item.worn - burden - risk

    def _magic_of(self, item: Item) -> float:
        others = {piece.name for slot, piece in self.armor.items() if slot != item.slot}
        for power, worth in _POWERS_WORTH.items():
            if item.name in POWERS[power]:
                return 1 if others.intersection(POWERS[power]) else worth
        return _FINE_ARMOR.get(item.name, 0)

    def _best_jewels(self, group: str) -> list[Item]:
        """One of each kind."""
        mirrors = any(piece.name in POWERS["reflection"] for piece in self.armor.values())
        jewels = [item for item in self._items if item.group == group and _is_good_jewel(item)]
        best = {item.name: item for item in sorted(jewels, key=lambda item: item.worn)}
        return [
            best[name]
            for name in _GOOD_JEWELS
            if name in best and not (mirrors and name in POWERS["reflection"])
        ]

    def _best_missiles(self) -> tuple[Item | None, list[Item]]:
        spare = [i for i in self._items if i.kind and i.kind.skill and i is not self.weapon]
        bows = [i for i in spare if i.kind and i.kind.skill == "bow" and not i.kind.is_missile]
        arrows = [i for i in spare if i.kind and i.kind.skill == "bow" and i.kind.is_missile]
        bows = [bow for bow in bows if bow.blessing != "cursed" and self._build.role == "Ranger"]
        self.launcher = bows[0] if bows and arrows else None
        thrown = [i for i in spare if i.kind and i.kind.skill in _THROWN]
        missiles = sorted(thrown + (arrows if self.launcher else []), key=self.shot, reverse=True)
        # Anything will do for a floating eye.
        pebbles = [i for i in spare if i.kind and i.kind.is_missile and i not in missiles]
        pebbles = [i for i in pebbles if weight_of(i) <= 60 and i.name != "luckstone"]
        return self.launcher, missiles + (pebbles[:1] if len(missiles) < 2 else [])

    def _fill(self) -> list[Item]:
        kept = {id(item): item for item in self._items if is_stuck(item) or self.is_vital(item)}
        room = self._build.capacity - _SPARE_CAPACITY - sum(map(weight_of, kept.values()))
        for item in self._ranked():
            if id(item) not in kept and (weight := weight_of(item)) <= room:
                if len(kept) >= _MOST_ITEMS:
                    break
                kept[id(item)] = item
                room -= weight
        return list(kept.values())

    def is_vital(self, item: Item) -> bool:
        if self._build.is_past_the_ritual:
            return item.name in (AMULET, WISHING) or is_talisman(item)
        is_bait = item.name == BAIT and self._build.role == "Rogue"
        return item.name in _VITAL or is_talisman(item) or is_bait

    def _ranked(self) -> Iterator[Item]:
        items = [item for item in self._items if item.text not in self._build.duds]
        duds = (item for item in self._items if item.text in self._build.duds)
        spent = [item for item in duds if item.name in _RECHARGEABLE]
        # In an order that is the same whether an item is in the pack or on the floor.
        items.sort(key=lambda item: (item.appearance, item.worn, bool(item.letter)))
        yield from filter(None, [self.weapon, self.launcher])
        food = sorted(filter(_keeps_well, items), key=_food_density, reverse=True)
        yield from _up_to(food, 60)
        by_name: dict[str, list[Item]] = collections.defaultdict(list)
        for item in items:
            by_name[item.name].append(item)
        if self._build.is_slim:
            by_name["pick-axe"] = []  # It waits on the way back.
        for names in _ONE_OF_EACH:
            spares = (item for name in names for item in by_name[name])
            yield from sorted(spares, key=_rank_among_spares)[:1]
        # The hero lifts no other than those that may be the luckstone of Mines' End.
        yield from (it for it in items if GRAY_STONE in it.text and it.letter and not is_cursed(it))
        yield from _up_to([item for item in items if item.name.endswith(" candle")], 14)
        yield from self.armor.values()
        # A curse on what is worn may be lifted later.
        worn = {piece.name for piece in self.armor.values()}
        yield from (by_name[name][-1] for name in _TREASURED if by_name[name] and name not in worn)
        yield from (*self.amulets, *self.rings)
        unknown = [item for item in items if not item.kind and item.appearance not in self.hopeless]
        unknown = [item for item in unknown if item.blessing != "cursed" or item.group == "wand"]
        at_hand = (name for name in _USEFUL if name in by_name)
        useful = [
            item for name in at_hand for item in by_name[name][: 1 if name in _ONE_WILL_DO else 5]
        ]
        yield from (item for item in useful if item.group == "scroll")
        yield from (item for item in unknown if item.group == "scroll")
        yield from (item for item in useful if item.group == "potion")
        yield from by_name[MARKER]
        yield from {item.name: item for item in sorted(spent, key=is_wished)}.values()
        paper = by_name[BLANK] + [item for item in items if is_fodder(item, self.hopeless)]
        yield from _up_to(paper, 120 * self._build.is_seasoned)
        yield from [item for item in useful if item.group == "wand"][:_MOST_WANDS]
        strange = (item for item in unknown if item.group == "wand")
        yield from sorted(strange, key=is_cursed)[:_MOST_WANDS]
        yield from {item.appearance: item for item in unknown if item.group == "amulet"}.values()
        yield from _up_to(self.missiles, 30)
        yield from _up_to(food, 120)
        yield from (item for item in unknown if item.group == "ring")
        yield from filter(is_holy, items)
        yield from _up_to(food, 240)
        yield from _up_to(self.missiles[:4], 100)
        yield from food
        if self._build.is_lawful and "long sword" in self._training:
            swords = [item for item in items if item.name == "long sword"]
            yield from swords[: not any(sword is self.weapon for sword in swords)]
        untested = [i for i in items if _may_be_harmful(i) and not i.blessing]
        untested = [item for item in untested if not _BAD_ARMOR.search(item.text)]
        yield from _up_to([i for i in untested if i.slot not in self.armor or i.is_mystery], 70)
        yield from _up_to([item for item in unknown if item.group == "potion"], 100)
        yield from _up_to(paper, 50)


_packing = functools.lru_cache(maxsize=64)(Packing)


@functools.lru_cache(maxsize=1024)
def _has_a_use(item: Item, build: Build) -> bool:
    """A quick test, which most of what lies about fails."""
    return item.name.endswith("arrow") or bool(Packing(build, (item,)).kept)


def _rank_among_spares(item: Item) -> tuple[bool, ...]:
    return "containing" not in item.text, is_cursed(item), not item.worn, item.appearance == "horn"


def _is_good_jewel(item: Item) -> bool:
    is_weak = _CHARGED.search(item.name) and (item.enchantment or 0) <= 0
    return item.name in _GOOD_JEWELS and item.blessing != "cursed" and not is_weak


def _is_for_melee(item: Item) -> bool:
    return bool(item.kind and item.kind.skill not in _NOT_FOR_MELEE and not item.kind.is_missile)


def _may_be_harmful(item: Item) -> bool:
    """Armor whose appearance is shuffled may be levitation or fumbling, and is then cursed.

    A cursed cloak keeps better armor off for good.
    """
    if item.slot == "cloak":  # The shuffled are all good.
        return not item.is_mystery and item.name not in (*_FINE_ARMOR, *POWERFUL)
    return bool(item.slot and item.is_mystery)


def _keeps_well(item: Item) -> bool:
    if item.name == "corpse":
        return any(name in item.text for name in _CORPSE_WEIGHTS)
    return item.group == "food" and item.name != "egg" and "glob" not in item.text


def nutrition_of(item: Item) -> int:
    """Of one. A tin's is a guess."""
    whole = {"tin": 80, "corpse": 200 if "lichen" in item.text else 40}.get(item.name)
    whole = whole or (item.kind.nutrition if item.kind else 0)
    return whole // 2 if "partly eaten" in item.text else whole


def _food_density(item: Item) -> float:
    is_cure = "lizard" in item.text or "wolfsbane" in item.text
    return 100 if is_cure else nutrition_of(item) * item.count / max(1, weight_of(item))


def _up_to(items: Sequence[Item], weight: int) -> Iterator[Item]:
    """The first few, ending with the one that reaches the weight."""
    for item in items:
        if weight > 0:
            yield item
        weight -= weight_of(item)
