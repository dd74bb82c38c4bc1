"""The remembered map of one level."""

import functools
from collections.abc import Mapping
from typing import Annotated, Self, TypeVar

import msgspec

from savescum.seeing import grid
from savescum.seeing.screen.symbols import BROWN, Terrain
from savescum.seeing.terminal import COLUMNS, ROWS
from savescum.seeing.value import Value

MAIN_DUNGEON, MINES, SOKOBAN, GEHENNOM = "Dungeons of Doom", "Gnomish Mines", "Sokoban", "Gehennom"
QUEST, TOWER, ENDGAME = "Quest", "Vlad's Tower", "endgame"
_PIT_COLORS = (0, 8)  # black, and the gray that stands for it (drawing.c: defsyms)
PORTAL = 13  # its colour (drawing.c: defsyms)
DOORS = (Terrain.OPEN_DOOR, Terrain.CLOSED_DOOR)
UNWALKABLE = (Terrain.UNSEEN, Terrain.WALL, Terrain.WATER, Terrain.LAVA, Terrain.BARRIER)
OPAQUE = frozenset((Terrain.UNSEEN, Terrain.WALL, Terrain.CLOSED_DOOR))
WALKABLE = tuple(terrain for terrain in Terrain if terrain not in UNWALKABLE)

Square = Annotated[int, msgspec.Meta(ge=grid.FIRST, lt=grid.END)]
Squares = Annotated[int, "a set of squares, as grid.py makes them"]

_PLANES = ("Earth", "Air", "Fire", "Water", "Astral Plane", "Astral", "End Game")
_RETRY_TURNS, _TURNS_AT_LARGE = 500, 60
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Level(Value, frozen=True):
    """Never changed, nor is any mapping in it: each `with_` method makes another."""

    branch: str = ""
    label: str = ""
    depth: int = 0
    turns: int = 0  # spent here
    left_on: int = 0  # the turn on which the hero last went away
    terrain: bytes = b" " * ROWS * COLUMNS
    visited: Squares = 0
    seen_closely: Squares = 0  # a blank among these is solid rock
    boulders: Squares = 0
    statues: Squares = 0
    blocked: Squares = 0  # looked passable and was not
    lurkers: Squares = 0  # where a mold or the like was last seen
    enemies: Squares = 0  # where those who move were, when any were last in view
    shot_on: Squares = 0  # where the hero has been shot at, of late
    hard_rock: Squares = 0
    locked: Squares = 0
    written_on: Squares = 0
    notices: Squares = 0  # the writing that may mark a closed shop
    own_writing: Squares = 0
    shops: Squares = 0
    sifted: Squares = 0  # where the whole pile is known, not only its top
    looted: Squares = 0
    spurned: Squares = 0  # where the hero has dropped something, or found it too heavy
    portals: Squares = 0  # those that have been taken
    warm: Squares = 0  # where the Amulet's hints put a portal, if it has given any
    warm_turn: int = -100  # of the last hint
    combed: Squares = 0  # of the hero's bubble on the Plane of Water, where no portal is
    vibrating: Squares = 0
    wards: Squares = 0  # where the hero has laid a scroll of scare monster
    calls: bool = False  # the Quest's leader is heard here
    master_seen: int = -1000  # the turn on which a nemesis, Vlad or the like last was
    hunter: str = ""  # an enemy from whom Elbereth gives no rest, if its name is known
    hunted_on: int = -1000  # the turn on which such an enemy was last seen or heard
    # By species, the enemies who have been near and were not killed: how many, and on which turn.
    at_large: Mapping[str, tuple[int, int]] = {}
    watched: bool = False  # by a town's guards
    shuns: bool = False  # its shopkeepers keep out the hero, who is invisible
    has_priest: bool = False
    haunted: bool = False  # by a nymph who is awake
    nymph_met: int = 0  # in `turns`, as is the next
    plundered_on: int | None = None  # when she last took armor or a weapon
    undiggable: bool = False
    forsaken: bool = False  # a level of Sokoban that cannot be solved from `planned_boulders`
    jammed: bool = False  # a level of Sokoban, by a creature who stays behind a boulder
    traps: Mapping[Square, int] = {}  # the colour of each
    objects: Mapping[Square, str] = {}  # the symbol on top
    piles: Mapping[Square, tuple[str, ...]] = {}  # names, where known
    corpses: Mapping[Square, tuple[str, int]] = {}  # who, when
    # The deaths before that one, whose corpses may lie under it.
    older_corpses: Mapping[Square, tuple[tuple[str, int], ...]] = {}
    stands: Mapping[Square, int] = {}  # since which turn an enemy has been seen to stay there
    searches: Mapping[Square, int] = {}  # turns spent at a square
    exits: Mapping[Square, str] = {}  # the key of the far end
    altars: Mapping[Square, str] = {}  # the alignment of each, where known
    clues: tuple[tuple[str, int, int], ...] = ()  # tunes played here, with gears and tumblers
    # Sokoban: the pushes still to make, and the position that the first of them expects.
    pushes: tuple[tuple[Square, Square], ...] = ()
    planned_boulders: Squares = 0
    planned_holes: Squares = 0

    @property
    def key(self) -> str:
        return f"{self.branch}, {self.label}"

    @property
    def floor(self) -> int:
        """The depth, or in the Quest the number of the level."""
        return int(self.label.split()[-1]) if self.branch == QUEST else self.depth

    @property
    def pits(self) -> int:
        return grid.set_of(at for at, color in self.traps.items() if color in _PIT_COLORS)

    @property
    def holes(self) -> int:
        """With the trap doors, and the squeaky boards, which are drawn alike."""
        return grid.set_of(at for at, color in self.traps.items() if color == BROWN)

    @property
    def heeds_elbereth(self) -> bool:
        """monmove.c: onscary"""
        return self.branch != GEHENNOM and self.label.removeprefix("Plane of ") not in _PLANES

    @property
    def turns_searched(self) -> int:
        return sum(self.searches.values())

    def squares(self, *terrains: Terrain) -> int:
        return _squares(self.terrain, terrains)

    def contradicts(self, text: str) -> bool:
        """Most of the remembered walls are not on this screen."""
        walls = list(grid.members(self.squares(Terrain.WALL)))
        return 2 * sum(text[square] not in "|-" for square in walls) > len(walls)

    def is_refuted_by(self, text: str) -> bool:
        """The same, but for those that are blank, as they are after amnesia."""
        shown = [text[square] for square in grid.members(self.squares(Terrain.WALL))]
        return shown.count(".") + shown.count("#") > shown.count("|") + shown.count("-")

    def with_terrain(self, square: int, terrain: Terrain) -> Self:
        if self.terrain[square] == terrain:
            return self
        return self.replace(
            terrain=b"%s%c%s" % (self.terrain[:square], terrain, self.terrain[square + 1 :]),
            blocked=self.blocked & ~(1 << square),
            locked=self.locked & ~(1 << square),
        )

    def with_time_spent(self, turns: int) -> Self:
        # What held a boulder back may have been a creature.
        is_due = self.turns % _RETRY_TURNS + turns >= _RETRY_TURNS
        if is_due:
            return self.replace(turns=self.turns + turns, blocked=0, lurkers=0)
        return self.replace(turns=self.turns + turns)

    def with_nymph_met(self) -> Self:
        return self.replace(haunted=True, nymph_met=self.turns)

    def with_enemies_near(self, name: str, count: int, turn: int) -> Self:
        known, met = self.at_large.get(name, (0, turn))
        if met == turn and count <= known:
            return self
        others = {it: was for it, was in self.at_large.items() if turn - was[1] < _TURNS_AT_LARGE}
        count = max(count, known * (turn - met < _TURNS_AT_LARGE))
        return self.replace(at_large={**others, name: (count, turn)})

    def with_enemy_killed(self, name: str) -> Self:
        count, turn = self.at_large.get(name, (0, 0))
        left = {name: (count - 1, turn)} if count > 1 else {}
        return self.replace(at_large={**without(self.at_large, name), **left})

    def with_search(self, square: int, turns: int) -> Self:
        spent = self.searches.get(square, 0) + turns
        return self.replace(searches={**self.searches, square: spent})

    def with_exit(self, square: int, far_end: str) -> Self:
        return self.replace(exits={**self.exits, square: far_end})

    def with_portal(self, square: int, far_end: str) -> Self:
        traps = {**self.traps, square: PORTAL}
        return self.with_exit(square, far_end).replace(
            traps=traps, portals=self.portals | 1 << square
        )

    def with_pile(self, square: int, names: tuple[str, ...]) -> Self:
        """What lies under the hero, who hides its symbol."""
        if not names:
            return self.without_objects(square)
        return self.replace(
            piles={**self.piles, square: names},
            objects={**self.objects, square: ""},
            sifted=self.sifted | 1 << square,
        )

    def deaths_at(self, square: int) -> tuple[tuple[str, int], ...]:
        latest = (self.corpses[square],) if square in self.corpses else ()
        return self.older_corpses.get(square, ()) + latest

    def death_of(self, square: int, species: str) -> int | None:
        """The turn of the oldest corpse of that species which may lie there."""
        return min((turn for name, turn in self.deaths_at(square) if name == species), default=None)

    def with_deaths(self, square: int, deaths: tuple[tuple[str, int], ...]) -> Self:
        corpses, older = without(self.corpses, square), without(self.older_corpses, square)
        return self.replace(
            corpses={**corpses, square: deaths[-1]} if deaths else corpses,
            older_corpses={**older, square: deaths[:-1]} if deaths[1:] else older,
        )

    def without_objects(self, square: int) -> Self:
        if square not in self.objects:
            return self
        return self.replace(
            objects=without(self.objects, square),
            piles=without(self.piles, square),
            corpses=without(self.corpses, square),
            older_corpses=without(self.older_corpses, square),
        )


def without(mapping: Mapping[_Key, _Value], key: _Key) -> Mapping[_Key, _Value]:
    return {k: v for k, v in mapping.items() if k != key} if key in mapping else mapping


@functools.lru_cache(maxsize=256)
def _squares(terrain: bytes, wanted: tuple[Terrain, ...]) -> int:
    return int(terrain.translate(_digits(wanted))[::-1], 2) & grid.MAP


@functools.cache
def _digits(terrains: tuple[Terrain, ...]) -> bytes:
    return bytes(ord("1" if code in terrains else "0") for code in range(256))
