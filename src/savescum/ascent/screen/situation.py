"""One moment of the game as the player believes it to be."""

import functools
from collections.abc import Callable, Hashable, Iterator

from savescum.ascent.screen import geography, keepers, looks
from savescum.ascent.screen.belongings import BOTTLE, UNKNOWN_SMOKY, lying_item, smoky_type
from savescum.ascent.screen.event import Blow, Mind
from savescum.ascent.screen.geography import ASTRAL, HOME, dungeon_for
from savescum.ascent.screen.precautions import precautions
from savescum.ascent.screen.squares import (
    first_in_game,
    in_game,
    on_screen,
    set_on_screen,
)
from savescum.ascent.screen.timeline import Moment
from savescum.ascent.screen.ways import TRAP_OF_COLOR, cheapest_way
from savescum.ascent.tactics import supplies
from savescum.ascent.tactics.moves import Moves
from savescum.ascent.tactics.situation import Kinds, Question, Rules, Situation
from savescum.engine.views.gauges import Gauge, Property
from savescum.engine.views.glance import Tile, Way
from savescum.engine.views.hero import Deed, Hero, Trouble
from savescum.engine.views.items import Item
from savescum.engine.views.level import Level, TrapKind
from savescum.engine.views.level import Terrain as Ground
from savescum.engine.views.monsters import Monster
from savescum.engine.views.names import names
from savescum.engine.views.squares import COLUMNS, ROWS, distance, square_at
from savescum.nethack.conducts import CONDUCTS
from savescum.nethack.fixed_levels import fixed_level
from savescum.seeing import grid
from savescum.seeing.creatures import Creature
from savescum.seeing.level import GEHENNOM
from savescum.seeing.screen.symbols import Terrain

# A monster's health cannot be seen, so each has this much until a blow shows otherwise.
_HEALTH, _WOUND = 100, 20
_FAR = 100
_SUMMONED = 5  # by one spell, roughly
_ALL_ALIGNMENTS = 7
_NUTRITION = {"Hungry": 100, "Weak": 40, "Fainting": -1, "Fainted": -1}
_TROUBLES = {
    "Stone": Trouble.STONING, "Slime": Trouble.SLIMING, "Strngl": Trouble.STRANGLED,
    "FoodPois": Trouble.SICK, "TermIll": Trouble.SICK, "Blind": Trouble.BLINDED,
    "Stun": Trouble.STUNNED, "Conf": Trouble.CONFUSED, "Hallu": Trouble.HALLUCINATING,
}  # fmt: skip
_HELD = {
    supplies.BELL.name: Deed.HAS_BELL, supplies.CANDELABRUM.name: Deed.HAS_CANDELABRUM,
    supplies.BOOK.name: Deed.HAS_BOOK, supplies.AMULET.name: Deed.HAS_AMULET,
}  # fmt: skip
_WORN_FOR = {
    Property.CONFLICT: supplies.CONFLICT, Property.TELEPORT_CONTROL: supplies.TELEPORT_CONTROL,
    Property.MAGICAL_BREATHING: supplies.BREATHING,
    Property.SLOW_DIGESTION: supplies.SLOW_DIGESTION, Property.LEVITATION: supplies.LEVITATION,
}  # fmt: skip
_GROUND = bytes.maketrans(
    bytes(Terrain),
    bytes(
        {
            Terrain.UNSEEN: Ground.STONE, Terrain.CORRIDOR: Ground.CORRIDOR,
            Terrain.WALL: Ground.VERTICAL_WALL, Terrain.OPEN_DOOR: Ground.OPEN_DOOR,
            Terrain.CLOSED_DOOR: Ground.CLOSED_DOOR, Terrain.STAIRS_UP: Ground.STAIRS,
            Terrain.STAIRS_DOWN: Ground.STAIRS, Terrain.ALTAR: Ground.ALTAR,
            Terrain.FOUNTAIN: Ground.FOUNTAIN, Terrain.WATER: Ground.POOL,
            Terrain.LAVA: Ground.LAVA, Terrain.BARRIER: Ground.IRON_BARS,
        }.get(terrain, Ground.FLOOR)
        for terrain in Terrain
    ),
)  # fmt: skip


class ScreenSituation(Situation):
    """It answers from a belief and its lore, which rewind with the game, and from nothing else."""

    needs_eyes = True

    def __init__(self, moment: Moment, rules: Rules, blow: Blow | None = None) -> None:
        self.moment, self._blow = moment, blow
        self.belief, self.lore = _, lore = moment.mind
        dungeon, kinds = dungeon_for(rules.role, lore.layout), _kinds(lore.smoky)
        is_current = rules.dungeon is dungeon and rules.kinds is kinds
        self.rules = rules if is_current else rules._replace(dungeon=dungeon, kinds=kinds)
        self.hero = self._hero(moment.mind)
        self.can = rules.source.abilities(self)
        self.rolls_used: dict[Hashable, int] = {}
        self._ways: dict[tuple[bytes, tuple[int, ...]], Way | None] = {}

    @property
    def learned(self) -> int:
        lore, level = self.lore, self.belief.level
        here = level.seen_closely.bit_count() + level.visited.bit_count()
        here += sum(level.searches.values())
        if not lore.wished:  # Things are put down only to squeeze past a boulder.
            here -= len(lore.pack) + sum(bool(item.worn) for item in lore.pack)
        return (
            10_000 * (len(self.belief.other_levels) + len(lore.foreign_altars) + lore.lessons)
            + here
        )

    def look(self, question: Question) -> Moves:
        return looks.look(self, question)

    def precautions(self) -> Moves:
        return precautions(self)

    @property
    def is_blind(self) -> bool:
        """From birth."""
        return self.rules.keeps("blind")

    @property
    def reads_scrolls(self) -> bool:
        return True  # even blind: see blindness.py

    @property
    def inventory(self) -> list[Item]:
        return list(self.lore.pack)

    @functools.cached_property
    def fixed_name(self) -> str | None:
        if self.is_on("wizard1") and self.hero.level in self.lore.mapped:
            return "wizard1"
        return geography.fixed_name(self.hero.level, self.rules.dungeon)

    @functools.cached_property
    def level(self) -> Level:
        known, here, lore = self.belief.level, self.hero.level, self.lore
        ground = bytearray(known.terrain.translate(_GROUND))
        for square in grid.members(self._secret):
            ground[square] = Ground.SECRET_DOOR
        for square in grid.members(known.locked & known.squares(Terrain.CLOSED_DOOR)):
            ground[square] = Ground.LOCKED_DOOR
        columns = (ground[grid.FIRST + x : grid.END : COLUMNS] for x in range(COLUMNS - 1))
        up, down = known.squares(Terrain.STAIRS_UP), known.squares(Terrain.STAIRS_DOWN)
        branch = lore.branch_stairs.get(here, 0)
        if not branch and (forks := next((it for it in (up, down) if it.bit_count() > 1), 0)):
            plain = set_on_screen(square for level, square in lore.plain_stairs if level == here)
            branch = first_in_game(forks & ~plain)
        others = ~set_on_screen([branch])
        return Level(
            bytes(ROWS) + b"".join(columns),
            allows_teleport=not self.fixed_name and here not in lore.no_teleport,
            hard_floor=bool(self.fixed_name),
            stairs_up=first_in_game(up & others),
            stairs_down=first_in_game(down & others),
            branch_stairs=branch,
            vibrating_square=lore.vibrating_square,
        )

    def gauge(self, gauge: Gauge, of: int = 0) -> int:
        read = _GAUGES.get(gauge)
        return read(self, of) if read else 0

    def can_read(self, gauge: int) -> bool:
        return gauge in _GAUGES

    def count(self, supply: supplies.Supply) -> int:
        return self.gauge(Gauge.CARRIED, self.rules.kinds[supply])

    def has(self, power: Property) -> bool:
        if power is Property.INVISIBLE:
            return self.lore.invisible
        jewel = names().object_types[_WORN_FOR[power].name] if power in _WORN_FOR else None
        return any(item.worn and item.type == jewel for item in self.lore.pack)

    def inventory_of_kind(self, kind: int) -> Iterator[Item]:
        if kind >> 3 == UNKNOWN_SMOKY:  # It may have become known since the clause was made.
            kind |= smoky_type(self.lore.smoky) << 3
        return (item for item in self.lore.pack if _is_of_kind(item, kind))

    def floor_of_kind(self, kind: int) -> Iterator[Item]:
        return (item for item in self._lying() if _is_of_kind(item, kind))

    def pile(self, square: int) -> list[Item]:
        return [item for item in self._lying() if item.square == square]

    def carrier_of_type(self, object_type: int) -> tuple[Monster, Item] | None:
        here, lore = self.hero.level, self.lore
        keeper = keepers.keeper_on(here, self.rules.dungeon)
        if not keeper or names().object_types[keeper[1]] != object_type or here in lore.slain:
            return None
        monster = self.monster_of(keeper[0]) or self._presumed(keeper[0])
        if monster.id < 0 and self.is_on("sanctum") and self._is_missing(monster):
            return None
        # One that is seen beside the hero has come, and so is awake.
        is_awake = here in lore.woken or distance(monster.square, self.hero.square) == 1
        return monster._replace(dormant=not is_awake), lying_item(keeper[1], monster.square)

    def monster_on(self, square: int) -> Monster | None:
        creature, belief = self._creatures.get(square), self.belief
        # The mark of an unseen creature outlasts it, until a step shows that it is still there.
        is_stale = belief.last_attacked < belief.turn - 1 and self.lore.bumped != square
        if creature and creature.symbol == "I" and is_stale:
            return None
        return creature and self._monster(creature)

    def monster_of(self, species: int) -> Monster | None:
        for creature in self.belief.creatures:
            if creature.description and keepers.species_of(creature) == species:
                return self._monster(creature)
        is_leader = species == self.rules.dungeon.leader_species and self.hero.level == HOME
        return self._presumed(species) if is_leader else None

    def tile(self, square: int) -> Tile:
        known, at = self.belief.level, on_screen(square)
        may_be_ours = self.hero.level == ASTRAL and square not in self.lore.foreign_altars
        return Tile(
            self.level.terrain[square],
            known.hard_rock >> at & 1,
            known.shops >> at & 1,
            known.boulders >> at & 1,
            _ALL_ALIGNMENTS * may_be_ours,
            0,
        )

    def traps(self, *kinds: TrapKind) -> tuple[int, ...]:
        portal = self.lore.portals.get(self.hero.level)
        found = {portal: TrapKind.MAGIC_PORTAL} if portal else {}
        for square, color in self.belief.level.traps.items():
            # A portal that was seen on the Plane of Water has drifted since.
            if (kind := TRAP_OF_COLOR.get(color, TrapKind.DART)) is not TrapKind.MAGIC_PORTAL:
                found.setdefault(in_game(square), kind)
        return tuple(square for square, kind in found.items() if not kinds or kind in kinds)

    def way(self, costs: bytes, goals: tuple[int, ...]) -> Way | None:
        if (costs, goals) not in self._ways:
            wanted = set_on_screen(goals)
            found = wanted and cheapest_way(self.belief, costs, wanted, self._secret)
            self._ways[costs, goals] = (
                Way(found[0], tuple(map(in_game, found[1]))) if found else None
            )
        return self._ways[costs, goals]

    def _hero(self, mind: Mind) -> Hero:
        (belief, lore), status = mind, mind.belief.status
        here = geography.number_of(belief.level, lore.layout)
        troubles = sum({_TROUBLES.get(name, 0) for name in status.conditions}) | lore.stuck[0]
        troubles |= Trouble.POLYMORPHED * status.polymorphed | Trouble.ENGULFED * belief.engulfed
        troubles |= Trouble.LYCANTHROPY * belief.lycanthropy | Trouble.UNDERWATER * lore.underwater
        troubles &= ~(Trouble.BLINDED * self.is_blind)
        held, load = _of_pack(lore.pack)
        capacity = _capacity(status.attributes["St"], status.attributes["Co"])
        return Hero(
            in_game(belief.square), here, status.depth or self.rules.dungeon.depth(here),
            status.turn, status.hp, status.max_hp, status.power, status.max_power,
            status.experience, 0, status.armor_class, _NUTRITION.get(status.hunger or "", 500),
            lore.luck, keepers.alignment_of(belief), lore.record,
            max(load, capacity + 1) if status.burden else load, capacity, troubles,
            lore.deeds | held | Deed.ASCENDED * belief.result.ascended,
            (1 << len(CONDUCTS)) - 1 & ~self.rules.conducts,
        )  # fmt: skip

    @functools.cached_property
    def _creatures(self) -> dict[int, Creature]:
        belief = self.belief
        creatures = {in_game(creature.square): creature for creature in belief.creatures}
        if belief.level.branch == GEHENNOM and not (belief.engulfed or self.is_blind):
            # A ghost is drawn as a blank.
            near = grid.around(1 << belief.square) & belief.level.squares(Terrain.FLOOR)
            for square in grid.members(near):
                if belief.display.text[square] == " ":
                    creatures[in_game(square)] = Creature(square, " ", 0, None, "hostile")
        if (bumped := self.lore.bumped) and bumped not in creatures:  # as in a cloud
            creatures[bumped] = Creature(on_screen(bumped), " ", 0, None, "hostile")
        return creatures

    @functools.cached_property
    def _secret(self) -> int:
        known = self.belief.level
        hidden = geography.secret_ways(self.fixed_name) if self.fixed_name else 0
        return hidden & known.squares(Terrain.WALL, Terrain.UNSEEN)

    def _lying(self) -> list[Item]:
        return [item for level, item in self.lore.lying if level == self.hero.level]

    def _monster(self, creature: Creature) -> Monster:
        square, species = in_game(creature.square), creature.species
        return Monster(
            square, keepers.species_of(creature), square, _HEALTH, _HEALTH,
            species.level if species else 0,
            keepers.merit(species, self.hero.alignment) if species else 0,
            creature.is_friendly, creature.attitude == "tame", 0,
            square == self.lore.frozen[0] and self.hero.turn < self.lore.frozen[1],
        )  # fmt: skip

    def _presumed(self, species: int) -> Monster:
        """Out of sight, it is where the level's description puts it, or else far off."""
        square = square_at(1, 0) if self.hero.square > square_at(40, 0) else square_at(79, 0)
        is_priest = self.is_on("sanctum")
        if self.fixed_name:
            fixed = fixed_level(self.fixed_name)
            # A priest stands by his altar.
            position = fixed.monsters.get(species) or next(iter(fixed.altars), None)
            is_at_post = is_priest or self.hero.level not in self.lore.woken
            square = square_at(*position) if position and is_at_post else square
        return Monster(-species, species, square, _HEALTH, _HEALTH, 0, 0, is_priest, 0, 0, 0)

    def _is_missing(self, priest: Monster) -> bool:
        """The hero has reached the altar, and nobody in view can be its priest."""
        strangers = (c for c in self.belief.creatures if c.symbol == "@" and not c.description)
        return distance(priest.square, self.hero.square) <= 1 and not any(strangers)

    def _hit_points_of(self, monster: int) -> int:
        blow = self._blow
        if not blow or blow.square != monster:
            return _HEALTH
        return 0 if blow.killed else _HEALTH - _WOUND * blow.hit

    def _carried(self, kind: int) -> int:
        wands = names().object_classes[kind >> 3] == "wand"
        return sum(i.enchantment if wands else i.quantity for i in self.inventory_of_kind(kind))

    def _holds(self, item: int) -> int:
        return any(item in (other.id, -other.type) for other in self.lore.pack)

    def _distance_to(self, monster: int) -> int:
        """Only a keeper is waited for."""
        keeper = keepers.keeper_on(self.hero.level, self.rules.dungeon)
        seen = keeper and self.monster_of(keeper[0])
        if seen:
            return distance(seen.square, self.hero.square)
        # It may be one that has not been looked at yet.
        strangers = (
            c.square for c in self.belief.creatures if not c.description and c.symbol != "I"
        )
        return next((grid.distance(square, self.belief.square) for square in strangers), _FAR)

    def _enemy_distance(self, _of: int) -> int:
        belief = self.belief
        enemy = next((c for c in belief.creatures if c.is_threat), None)
        return grid.distance(enemy.square, belief.square) if enemy else _FAR

    def _portal_distance(self, _of: int) -> int:
        portal = self.lore.portals.get(self.hero.level)
        return distance(portal, self.hero.square) if portal else _FAR

    def _is_occupied(self, square: int) -> int:
        return square in self._creatures or self.belief.level.boulders >> on_screen(square) & 1

    def _is_identified(self, _smoky: int) -> int:
        pack = self.belief.pack
        bottles = (letter for letter, wish in self.lore.wished.items() if wish.name == BOTTLE)
        return all(" of " in pack[letter] for letter in bottles)

    def _has_artifact(self, _which: int) -> int:
        return any(
            item.artifact_number for item in (*self.lore.pack, *(i for _, i in self.lore.lying))
        )


# A clause on any other gauge is not tested. What it would catch is in signs.py.
_GAUGES: dict[int, Callable[[ScreenSituation, int], int]] = {
    Gauge.SQUARE: lambda view, _: view.hero.square,
    Gauge.LEVEL: lambda view, _: view.hero.level,
    Gauge.TURN: lambda view, _: view.hero.turn,
    Gauge.HIT_POINTS: lambda view, _: view.hero.hit_points,
    Gauge.MOST_HIT_POINTS: lambda view, _: view.hero.max_hit_points,
    Gauge.EXPERIENCE_LEVEL: lambda view, _: view.hero.experience_level,
    Gauge.RECORD: lambda view, _: view.hero.alignment_record,
    Gauge.NUTRITION: lambda view, _: view.hero.nutrition,
    Gauge.DJINN: lambda view, _: view.lore.djinn,
    Gauge.DRAWS_BEFORE_MULTIPLE: lambda _, odds: odds,
    Gauge.TROUBLES: lambda view, mask: view.hero.troubles & mask,
    Gauge.TRAP_GRIP: lambda view, _: -view.lore.commands,
    Gauge.DEEDS: lambda view, mask: view.hero.deeds & mask,
    Gauge.TIMED_PROPERTY: lambda view, _: view.hero.turn < view.lore.hasted_until,
    Gauge.IDENTIFIED: ScreenSituation._is_identified,
    Gauge.ARTIFACT_EXISTS: ScreenSituation._has_artifact,
    Gauge.SLOTS: lambda view, _: len(view.lore.pack),
    Gauge.CARRIED: ScreenSituation._carried,
    Gauge.HOLDS: ScreenSituation._holds,
    Gauge.WORN: lambda view, item: sum(i.worn for i in view.lore.pack if i.id == item),
    Gauge.MONSTERS: lambda view, _: _SUMMONED * view.lore.summonings,
    Gauge.MONSTER_HIT_POINTS: ScreenSituation._hit_points_of,
    Gauge.PARALYSIS: lambda view, monster: _FAR * (view.lore.frozen[0] == monster),
    Gauge.HAS_NECK: lambda view, monster: _has_neck(view.belief.creature_at(on_screen(monster))),
    Gauge.COVETOUS: lambda view, _: not view.is_on("sanctum"),
    Gauge.MONSTER_DISTANCE: ScreenSituation._distance_to,
    Gauge.OCCUPIED: ScreenSituation._is_occupied,
    Gauge.TERRAIN: lambda view, square: view.level.terrain[square],
    Gauge.ENEMY_DISTANCE: ScreenSituation._enemy_distance,
    Gauge.PORTAL_DISTANCE: ScreenSituation._portal_distance,
}


def _has_neck(creature: Creature | None) -> bool:
    """A guess by its class (mondata.h: has_head). One that cannot be seen may have."""
    return not (creature and creature.species and creature.symbol in "bejtvyEFPX'")


def _is_of_kind(item: Item, kind: int) -> bool:
    return item.type == kind >> 3 and bool(kind >> item.blessing + 1 & 1)


@functools.cache
def _kinds(smoky: str) -> Kinds:
    return Kinds(smoky_type(smoky))


@functools.lru_cache(maxsize=64)
def _of_pack(pack: tuple[Item, ...]) -> tuple[int, int]:
    """The deeds that it shows, and its weight."""
    return sum({_HELD.get(item.name, 0) for item in pack}), sum(item.weight for item in pack)


@functools.cache
def _capacity(strength: str, constitution: str) -> int:
    """hack.c: weight_cap. Strength past 18 counts for a little more, which is left out."""
    return min(1000, 25 * (int(strength.partition("/")[0]) + int(constitution)) + 50)
