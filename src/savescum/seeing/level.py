"""The remembered map of one level."""

import dataclasses
import functools

from savescum.seeing import grid
from savescum.seeing.screen.symbols import Cover, Terrain, meaning
from savescum.seeing.terminal import COLUMNS, INVERSE, ROWS

MAIN_DUNGEON, MINES, SOKOBAN = "Dungeons of Doom", "Gnomish Mines", "Sokoban"
DOORS = (Terrain.OPEN_DOOR, Terrain.CLOSED_DOOR)
UNWALKABLE = (Terrain.UNSEEN, Terrain.WALL, Terrain.WATER, Terrain.LAVA, Terrain.BARRIER)
WALKABLE = tuple(terrain for terrain in Terrain if terrain not in UNWALKABLE)

# A screen is compared with the last as two large integers, which is far quicker than a loop.
_BLANK = int.from_bytes(b" " * grid.END), 0
_RETRY_TURNS = 500
_ANY = bytes([0] + [1] * 255)


@dataclasses.dataclass(eq=False)
class Level:
    """Fields of type int, other than `depth` and `turns`, are sets of squares."""

    branch: str
    label: str
    depth: int = 0
    turns: int = 0  # spent here
    terrain: bytearray = dataclasses.field(default_factory=lambda: bytearray(b" " * ROWS * COLUMNS))
    visited: int = 0
    seen_closely: int = 0  # a blank among these is solid rock
    boulders: int = 0
    statues: int = 0
    blocked: int = 0  # looked passable and was not
    hard_rock: int = 0
    locked: int = 0
    written_on: int = 0
    own_writing: int = 0
    shops: int = 0
    watched: bool = False  # by a town's guards
    undiggable: bool = False
    traps: dict[int, int] = dataclasses.field(default_factory=dict)  # the colour of each
    objects: dict[int, str] = dataclasses.field(default_factory=dict)  # the symbol on top
    piles: dict[int, list[str]] = dataclasses.field(default_factory=dict)  # names, where known
    corpses: dict[int, tuple[str, int]] = dataclasses.field(default_factory=dict)  # who, when
    searches: dict[int, int] = dataclasses.field(default_factory=dict)  # turns spent at a square
    exits: dict[int, str] = dataclasses.field(default_factory=dict)  # the key of the far end
    # Sokoban: the pushes still to make, and the position that the first of them expects.
    pushes: list[tuple[int, int]] = dataclasses.field(default_factory=list)
    planned_boulders: int = 0
    planned_holes: int = 0

    def __post_init__(self) -> None:
        self._sets: dict[tuple[Terrain, ...], int] = {}
        self._shown = _BLANK
        self.creatures: set[int] = set()

    @property
    def key(self) -> str:
        return f"{self.branch}, {self.label}"

    def squares(self, *terrains: Terrain) -> int:
        if terrains not in self._sets:
            self._sets[terrains] = (
                int(self.terrain.translate(_digits(terrains))[::-1], 2) & grid.MAP
            )
        return self._sets[terrains]

    def set_terrain(self, square: int, terrain: Terrain) -> None:
        if self.terrain[square] != terrain:
            self.terrain[square] = terrain
            self._sets.clear()
            self.blocked &= ~(1 << square)
            self.locked &= ~(1 << square)

    def pass_time(self, turns: int) -> None:
        # What held a boulder back may have been a creature.
        if self.turns % _RETRY_TURNS + turns >= _RETRY_TURNS:
            self.blocked = 0
        self.turns += turns

    def forget_screen(self) -> None:
        """The next update reads every square."""
        self._shown = _BLANK
        self.creatures.clear()

    def contradicts(self, text: str) -> bool:
        """Most of the remembered walls are not on this screen."""
        walls = list(grid.members(self.squares(Terrain.WALL)))
        return 2 * sum(text[square] not in "|-" for square in walls) > len(walls)

    def update(self, text: str, colors: bytes, hero: int, rogue_level: bool) -> None:
        shown = (
            int.from_bytes(text[: grid.END].encode("latin-1")),
            int.from_bytes(colors[: grid.END]),
        )
        changes = shown[0] ^ self._shown[0] | shown[1] ^ self._shown[1]
        self._shown = shown
        changed = changes.to_bytes(grid.END).translate(_ANY)
        square = grid.FIRST - 1
        while (square := changed.find(1, square + 1)) > 0:
            if text[square] == " ":
                self.creatures.discard(square)
            else:
                self._see(square, text[square], colors[square], rogue_level)
        self.visited |= 1 << hero
        if self.terrain[hero] == Terrain.CLOSED_DOOR:
            self.set_terrain(hero, Terrain.OPEN_DOOR)
        elif self.terrain[hero] in (Terrain.UNSEEN, Terrain.WALL):
            self.set_terrain(hero, Terrain.COVERED)

    def _see(self, square: int, symbol: str, color: int, rogue_level: bool) -> None:
        seen, known, bit = meaning(symbol, color, rogue_level), self.terrain[square], 1 << square
        self.creatures.discard(square)
        if self.boulders & bit and seen is not Cover.BOULDER:
            self.boulders ^= bit
            self.blocked &= ~bit
        if seen is Terrain.CLOSED_DOOR and known == Terrain.FLOOR:
            seen = Cover.OBJECT  # a brown spellbook
        if isinstance(seen, Terrain):
            if not (rogue_level and known == Terrain.STAIRS_UP):
                self.set_terrain(square, seen)
            if self.statues & bit:
                self.statues ^= bit
            self.traps.pop(square, None)
            self.clear_objects(square)
            return
        if known == Terrain.UNSEEN:
            self.set_terrain(square, Terrain.COVERED)
        elif known == Terrain.CLOSED_DOOR:
            self.set_terrain(square, Terrain.OPEN_DOOR)
        if seen is Cover.CREATURE:
            self.creatures.add(square)
        elif seen is Cover.BOULDER:
            self.boulders |= bit
        elif seen is Cover.TRAP:
            self.traps[square] = color % INVERSE
            self.clear_objects(square)
        elif self.objects.get(square) != symbol:
            if self.objects.get(square) != "":
                self.piles.pop(square, None)
            self.objects[square] = symbol

    def note_pile(self, square: int, names: list[str]) -> None:
        """What lies under the hero, who hides its symbol."""
        if names:
            self.piles[square] = names
            self.objects[square] = ""
        else:
            self.clear_objects(square)

    def clear_objects(self, square: int) -> None:
        if self.objects.pop(square, None) is not None:
            self.piles.pop(square, None)
            self.corpses.pop(square, None)


@functools.cache
def _digits(terrains: tuple[Terrain, ...]) -> bytes:
    return bytes(ord("1" if code in terrains else "0") for code in range(256))
