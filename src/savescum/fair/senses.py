"""Keeping the memory in step with the screen, with the game's own commands that take no time."""

import re

from savescum.fair.console import ESCAPE, Console
from savescum.fair.interrupts import NEAR, TRAP_SPRUNG, Stop
from savescum.seeing import grid
from savescum.seeing.belief import Memory
from savescum.seeing.creatures import Creature, follow
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import Level
from savescum.seeing.screen.status import Status
from savescum.seeing.screen.symbols import GRAY, Terrain
from savescum.seeing.terminal import COLUMNS

_ATTRIBUTES = "\x18"
_ASK_WITHIN = 8

_LISTED = re.compile(r"<(\d+), ?(\d+)> +\S +(.*)")
_BRANCH = re.compile(r"You are in (?:the )?(.+?), on ")
_SCORE = re.compile(r"Your score is (\d+)")
_CHARACTER = re.compile(r"a level \d+ (?:male |female )?(\w+) (\w+)\.")
_PILE = re.compile(r"(Other t|T)hings that (are|you feel) here:")
_ONE_OBJECT = re.compile(r"You (?:see|feel) here (.*)\.")
_TRAP_HERE = re.compile(r"There is .*\b(trap|pit|board|mine|web|hole|field|teleporter) here\.")
_FEATURE = re.compile(r"There is an? (.*) here\.")
_FEATURES = {
    "up": Terrain.STAIRS_UP, "down": Terrain.STAIRS_DOWN, "fountain": Terrain.FOUNTAIN,
    "open door": Terrain.OPEN_DOOR, "altar": Terrain.ALTAR, "doorway": Terrain.FLOOR,
    "broken door": Terrain.FLOOR,
}  # fmt: skip
_ATTACKED = re.compile(
    r"(?<!You)( hits| bites| stings| butts| kicks| misses| touches you| engulfs you)[!.]$"
    r"|You (are|get) (hit|zapped|stung)"
)
_PACK_CHANGED = re.compile(
    r"^[a-zA-Z] - |^Your |stole|steals|snatches|You drop|You are no longer|You find you must"
)
_SHOP = re.compile(r"Welcome( again)? to .*'s? \w|leave your \S+ outside|Leave the \S+ outside")


class Senses:
    def __init__(self, console: Console, memory: Memory) -> None:
        self.console, self.memory = console, memory
        self.level = memory.levels.get(memory.here) or Level("", "")
        self.square = console.cursor
        self.creatures: list[Creature] = []  # the nearest first
        self.engulfed = False
        self.oriented = False  # False after keys whose effect is not known
        self.pack_changed = True
        self._hp = 0

    @property
    def status(self) -> Status:
        if self.console.status is None:
            raise Stop("the screen shows no status lines")
        return self.console.status

    @property
    def inventory(self) -> list[Item]:
        return [parse_item(text, letter) for letter, text in self.memory.inventory.items()]

    @property
    def underfoot(self) -> list[Item]:
        return [parse_item(text) for text in self.level.piles.get(self.square, ())]

    @property
    def on_elbereth(self) -> bool:
        return self.memory.elbereth == (self.level.key, self.square)

    def threats(self, within: int = NEAR) -> list[Creature]:
        here = self.square
        return [
            c for c in self.creatures if c.is_threat and grid.distance(here, c.square) <= within
        ]

    def creature_at(self, square: int) -> Creature | None:
        return next((creature for creature in self.creatures if creature.square == square), None)

    def orient(self) -> None:
        """Take stock from nothing, since anything may have happened."""
        self.console.send(ESCAPE)  # Drops a count or a prefix.
        self.console.cancel()
        if self.console.wants_command:
            self.perceive([])
            self.pack_changed = self.oriented = True

    def perceive(self, said: list[str]) -> None:
        """Take in a screen that waits for a command, and the messages that led to it."""
        console, status = self.console, self.status
        if not grid.MAP >> console.cursor & 1:
            return
        stepped = console.cursor - self.square in grid.KEYS
        moved, self.square = console.cursor != self.square, console.cursor
        corners = (self.square - COLUMNS - 1, self.square - COLUMNS + 1, self.square + COLUMNS - 1)
        self.engulfed = "".join(console.text[corner] for corner in corners) == "/\\\\"
        arrived = status.level != self.level.label or not self.oriented
        if arrived:
            self._enter_level()
        else:
            self.level.pass_time(max(0, status.turn - self.memory.turn))
        if status.hp < self._hp:
            self.memory.last_hurt = status.turn
        self.memory.turn, self._hp = status.turn, status.hp
        if self.engulfed:
            self.creatures = []
            return
        self.level.update(console.text, console.colors, self.square, console.on_rogue_level)
        if "Blind" not in status.conditions:
            self.level.seen_closely |= grid.around(1 << self.square)
        if moved:
            self.memory.elbereth = None
        if said or moved:
            self._understand(said, whole=moved, stepped=stepped and not arrived)
        self._follow_creatures()
        if arrived or (moved and any("objects here" in line for line in said)):
            self.look_here()

    def look_here(self) -> None:
        # Groping takes a turn, and may touch a cockatrice (invent.c: look_here).
        if "Blind" not in self.status.conditions:
            self.memory.elbereth = None
            self._understand(self._ask(":"), whole=True)

    def read_inventory(self) -> None:
        self.console.send("i")
        pages = self.console.read_menu()
        self.memory.inventory = {e.key: e.text for page in pages for e in page.entries}
        self.pack_changed = False

    def name_objects(self) -> None:
        level = self.level
        unnamed = [at for at, symbol in level.objects.items() if at not in level.piles]
        if unnamed and (names := self._list_map("O")) is not None:
            for square in unnamed:
                if square in names or square not in level.creatures:
                    level.piles[square] = [names[square]] if square in names else []

    def name_creatures(self) -> None:
        if (names := self._list_map("M")) is None:
            return
        named = []
        for creature in self.creatures:
            if creature.square in names:
                named.append(creature.described(names[creature.square]))
                self.level.watched |= "watch" in names[creature.square]
            elif creature.symbol in "]~":
                named.append(creature.described("strange object"))
            else:
                self.level.statues |= 1 << creature.square
        self.creatures = named

    def doubt_the_peaceful(self) -> None:
        """One of them may have turned hostile, so the game will be asked again."""
        self.creatures = [
            c._replace(description="") if c.attitude == "peaceful" else c for c in self.creatures
        ]

    def _ask(self, keys: str) -> list[str]:
        return self.console.send(keys) + self.console.cancel()

    def _list_map(self, key: str) -> dict[int, str] | None:
        """The game's own list of the monsters or objects on the map (pager.c: look_all)."""
        if "Hallu" in self.status.conditions or self.engulfed:
            return None
        self.console.send("/")
        if not self.console.menu:
            self.console.cancel()
            return None
        listed = filter(None, map(_LISTED.search, self._ask(key)))
        return {grid.square_at(int(at[1]) - 1, int(at[2]) + 1): at[3] for at in listed}

    def _enter_level(self) -> None:
        status, memory = self.status, self.memory
        self.console.send(_ATTRIBUTES)
        text = " ".join(line for page in self.console.read_menu() for line in page.lines)
        self.console.cancel()
        if character := _CHARACTER.search(text):
            memory.race, memory.role = character.groups()
        if score := _SCORE.search(text):
            memory.result.score = int(score[1])
        branch = _BRANCH.search(text)
        fresh = Level(branch[1] if branch else status.level, status.level, status.depth or 0)
        known = memory.levels.get(fresh.key)
        usable = known and (self.engulfed or not known.contradicts(self.console.text))
        self.level = known if known and usable else fresh
        self.level.forget_screen()
        self.creatures = []
        memory.enter(self.level)

    def _follow_creatures(self) -> None:
        level, here, console = self.level, self.square, self.console
        squares = [
            at
            for at in level.creatures
            if at != here and not (level.statues >> at & 1 and console.colors[at] in (7, 15))
        ]
        squares.sort(key=lambda square: (grid.distance(here, square), square))
        self.creatures = follow(self.creatures, squares, console.text, console.colors)
        if "Hallu" in self.status.conditions:
            self.creatures = [c._replace(species=None, description="") for c in self.creatures]
        elif any(
            c.attitude == "unknown" and grid.distance(here, c.square) <= _ASK_WITHIN
            for c in self.creatures
            if c.symbol != "I"
        ):
            self.name_creatures()

    def _understand(self, said: list[str], whole: bool, stepped: bool = False) -> None:
        """`whole` says that silence about objects means that there are none here."""
        level, here = self.level, self.square
        pile: list[str] = []
        listing = False
        for line in said:
            if listing and not line.endswith((".", "!", '"')) and not line.startswith("You "):
                pile.append(line)
            elif _PILE.match(line):
                listing = True
            elif one := _ONE_OBJECT.match(line):
                pile.append(one[1])
            elif _TRAP_HERE.match(line) or (stepped and TRAP_SPRUNG.search(line)):
                level.traps.setdefault(here, GRAY)  # An object on it will hide it from view.
            elif feature := _FEATURE.match(line):
                for word, terrain in _FEATURES.items():
                    if re.search(rf"\b{word}\b", feature[1]):
                        level.set_terrain(here, terrain)
            elif line.startswith("You read: "):
                level.written_on |= 1 << here & ~level.own_writing
                if line.lower().startswith('you read: "elbereth"'):
                    self.memory.elbereth = level.key, here
            elif _ATTACKED.search(line):
                self.memory.last_attacked = self.status.turn
                if any(c.attitude == "peaceful" and c.name in line for c in self.creatures):
                    self.doubt_the_peaceful()
            elif "angry" in line:
                self.doubt_the_peaceful()
            elif _SHOP.search(line):
                self._mark_shop()
            elif _PACK_CHANGED.search(line):
                self.pack_changed = True
        if pile or (whole and here in level.objects):
            level.note_pile(here, pile)
        if any("(for sale" in name for name in pile):
            level.shops |= 1 << here

    def _mark_shop(self) -> None:
        """From its door, the shop is the floor on the side not yet walked."""
        level, door = self.level, 1 << self.square
        floor = level.squares(Terrain.FLOOR, Terrain.COVERED) & ~door
        level.shops |= door | grid.flood(grid.beside(door) & floor & ~level.visited, floor)
