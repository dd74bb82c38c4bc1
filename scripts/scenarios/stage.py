"""Sets up positions with the commands of debug mode and a view of the hidden state."""

import functools
import itertools
from collections.abc import Callable
from typing import Self

from savescum.engine.views.level import Terrain
from savescum.engine.views.squares import around, position_of, square_at
from savescum.fair.pilot import OPTIONS, Pilot
from savescum.harness.scenarios.facts import Check
from savescum.harness.scenarios.runner import MortalTerminal
from savescum.harness.scenarios.scenario import Scenario, Step
from savescum.runs.run import Run
from savescum.seeing import grid
from savescum.state import State

ESCAPE, WISH, CREATE, TELEPORT, LEVELPORT, MAP, IDENTIFY = "\x1b\x17\x07\x14\x16\x06\x09"
ROOM_WIDTH, ROOM_HEIGHT = 11, 5
# The classes that can be wiped out, but for `@`.
_CLASSES = "abcdefghijklmnopqrstuvwxyzBCDFGHJKLMNOPQRSTUVWXYZ;:"
_MOST_TRIES = 300

Build = Callable[["Stage"], list[Step]]
BUILDS: dict[str, Callable[[], Scenario]] = {}


def scenario(*covers: str, name: str = "") -> Callable[[Build], Build]:
    """Declare a scenario. Its file is named for the first thing it covers, and then `name`."""

    def declare(build: Build) -> Build:
        def make() -> Scenario:
            stage = Stage(_roomy_seed()).clear().centre()
            steps = tuple(build(stage))
            stage.keys(ESCAPE)
            run = stage.terminal.to_run()
            return Scenario(about=build.__doc__ or "", covers=covers, steps=steps, run=run)

        words = "-".join(filter(None, (covers[0], name)))
        title = words.translate(str.maketrans(": _", "---"))
        assert title not in BUILDS, title
        BUILDS[title] = make
        return build

    return declare


def do(intent: str, *checks: str, tries: int = 1, between: tuple[str, ...] = ()) -> Step:
    return Step(do=intent, check=tuple(map(Check.parse, checks)), tries=tries, between=between)


def done(intent: str, *checks: str, tries: int = 1, between: tuple[str, ...] = ()) -> list[Step]:
    return [do(intent, "cause = done", *checks, tries=tries, between=between)]


def refused(intent: str, reason: str, *checks: str) -> list[Step]:
    return [do(intent, "cause = guard", f"reason has {reason}", "turns = 0", *checks)]


def label(square: int) -> str:
    """A square of the game's map, as the player names it."""
    x, y = position_of(square)
    return f"{x - 1},{y + 1}"


@functools.cache
def _roomy_seed() -> int:
    return next(seed for seed in itertools.count() if Stage(seed).is_roomy())


class Stage:
    """The luck is sealed, so that keys which take no time cannot change what a scenario meets."""

    def __init__(self, seed: int) -> None:
        self.restart(seed)

    def restart(self, seed: int, race: str = "dwa", role: str = "val") -> Self:
        options = (*OPTIONS, "playmode:debug", "pettype:none")
        character = f"{role}-{race}-{'law' if role == 'val' else 'neu'}-fem"
        run = Run(seed=seed, character=character, options=options, rng="sealed")
        self.terminal = MortalTerminal(run)
        self.pilot = Pilot(self.terminal)
        self.home = self.state.hero.square
        return self.keys(ESCAPE)

    def as_wizard(self) -> Self:
        """Another role has another first room."""
        seed = next(n for n in itertools.count() if self.restart(n, "hum", "wiz").is_roomy())
        return self.restart(seed, "hum", "wiz").clear().centre()

    @property
    def state(self) -> State:
        return self.terminal.state

    def keys(self, keys: str) -> Self:
        self.pilot.keys(keys)
        assert not self.terminal.is_over(), self.state.cause
        return self

    def choose(self, words: str) -> Self:
        """Pick the entry of the open menu that has these words."""
        while not (found := [e for e in self.pilot.look().menu.entries if words in e.text]):
            self.keys(">")
        title = self.pilot.look().menu.title
        self.keys(found[0].key)
        menu = self.pilot.look().menu
        return self.keys("\r") if menu and menu.title == title else self

    def retry(self, attempt: Callable[[], object], works: Callable[[], object]) -> Self:
        """Wait a turn longer each time, for other luck."""
        for _ in range(_MOST_TRIES):
            before = self.state
            attempt()
            if works():
                return self
            self.terminal.restore(before)
            self.keys("s")
        raise RuntimeError("the position cannot be set up")

    def _extent(self, step: int) -> int:
        terrain, here = self.state.level.terrain, self.state.hero.square
        inside = (Terrain.FLOOR, Terrain.STAIRS)
        return next(n for n in itertools.count() if terrain[here + (n + 1) * step] not in inside)

    def is_roomy(self) -> bool:
        east, south = square_at(1, 0), square_at(0, 1)
        width = self._extent(east) + self._extent(-east) + 1
        height = self._extent(south) + self._extent(-south) + 1
        is_bare = not (self.state.traps or self.pilot.look().objects)
        has_secret = Terrain.SECRET_DOOR in self.state.level.terrain
        is_lit = "".join(self.pilot.look().rows[1:22]).count(".") >= width * height - 4
        return width >= ROOM_WIDTH and height >= ROOM_HEIGHT and is_bare and has_secret and is_lit

    def centre(self) -> Self:
        """Stand one square from the west wall of the first room, in its third row."""
        west, north = self._extent(-square_at(1, 0)), self._extent(-square_at(0, 1))
        self.home = self.state.hero.square + square_at(1 - west, 2 - north)
        return self.go()

    def square(self, east: int = 0, south: int = 0) -> int:
        return self.home + square_at(east, south)

    def at(self, east: int = 0, south: int = 0) -> str:
        return label(self.square(east, south))

    def go(self, east: int = 0, south: int = 0) -> Self:
        return self.teleport(self.square(east, south))

    def teleport(self, square: int) -> Self:
        (x, y), (to_x, to_y) = self.state.hero.position, position_of(square)
        if moves := "l" * (to_x - x) + "h" * (x - to_x) + "j" * (to_y - y) + "k" * (y - to_y):
            self.keys(f"{TELEPORT}{moves}.")
        assert self.state.hero.square == square
        return self

    def visit(self, special_level: str) -> Self:
        return self.keys(f"{LEVELPORT}?\r").choose(special_level)

    def wish(self, thing: str) -> str:
        """Returns its letter, if it is an object."""
        had = {item.id for item in self.state.inventory}
        self.keys(f"{WISH}{thing}\r{ESCAPE}")
        return next((item.letter for item in self.state.inventory if item.id not in had), "")

    def known(self, thing: str) -> str:
        """Wish for an object, and identify the whole pack."""
        letter = self.wish(thing)
        self.keys(f"{IDENTIFY}{IDENTIFY}\r{ESCAPE}")
        return letter

    def letter(self, name: str) -> str:
        return next(item.letter for item in self.state.inventory if item.name == name)

    def place(self, thing: str, east: int, south: int = 0) -> Self:
        """An object, a hidden trap or a feature of the map."""
        if letter := self.go(east, south).wish(thing):
            self.keys(f"d{letter}")
        return self.go()

    def flood(self, liquid: str, east: int, south: int = 0) -> Self:
        ring = self.wish("uncursed ring of levitation")
        return self.keys(f"P{ring}r").place(liquid, east, south).keys("R")

    def spawn(self, monster: str, east: int = 1, south: int = 0) -> Self:
        """Far from home it should be one that sleeps or cannot move."""
        wanted = self.square(east, south)
        self.go(max(0, east - 1))
        return self.retry(
            lambda: self.keys(f"{CREATE}{monster}\r"),
            lambda: any(m.square == wanted for m in self.state.monsters),
        ).go()

    def clear(self) -> Self:
        """Kill every monster on the level."""
        return self.keys(f"r{self.wish('blessed scroll of genocide')}*\r{ESCAPE}")

    def peace(self, sparing: str = "h") -> Self:
        """Keep nearly all monsters from appearing, for a long scenario. A dwarf is an `h`."""
        classes = [symbol for symbol in _CLASSES if symbol not in sparing]
        letter = self.wish(f"{len(classes)} blessed scrolls of genocide")
        for symbol in classes:
            self.keys(f"r{letter}{symbol}\r{ESCAPE}")
        return self

    def level_up(self, level: int) -> Self:
        return self.keys(f"#levelchange\r{level}\r")

    def afflict(self, trouble: str) -> Self:
        """For 30 turns."""
        return self.keys("#wizintrinsic\r").choose(trouble)

    def hurt(self, share: float) -> Self:
        """Leave the hero at most this share of full health."""
        wand = self.level_up(12).wish("wand of striking (0:50)")
        while self.state.hero.hit_points > share * self.state.hero.max_hit_points:
            self.keys(f"z{wand}.")
        return self

    def fast(self, nutrition: int) -> Self:
        """Wait until the hero has only so much left. A first kill makes her god willing to help."""
        self.spawn("hostile kobold zombie").pilot.do("fight")
        self.peace().go()
        while (left := self.state.hero.nutrition - nutrition) > 0:
            self.keys(f"{max(1, min(left // 2, 99))}s")
            if self.state.monsters:
                self.clear()
        return self

    def door(self, locked: bool) -> str:
        """Close a door of the first room, and return its square."""
        terrain = self.state.level.terrain
        inside, key = next(
            (self.square(x, y), key)
            for x, y in itertools.product(range(-1, ROOM_WIDTH - 1), range(-2, ROOM_HEIGHT - 2))
            for key, step in zip("hlkj", ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=True)
            if terrain[self.square(x, y) + square_at(*step)]
            in (Terrain.DOORWAY, Terrain.OPEN_DOOR, Terrain.CLOSED_DOOR, Terrain.LOCKED_DOOR)
        )
        self.teleport(inside)
        for wand in ("locking",) if locked else ("locking", "opening"):
            self.keys(f"z{self.wish(f'wand of {wand}')}{key}")
        door = grid.label(self.pilot.belief.display.cursor + grid.STEPS[key])
        self.go()
        return door

    def fill(self, container: str, *things: str) -> str:
        """A container in the pack that holds these things, and its letter."""
        letter = self.wish(container)
        for thing in things:
            self.keys(f"a{letter}s{self.wish(thing)}{ESCAPE}")
        return letter

    def shop(self) -> str:
        """Stand on goods in the first shop to be found, and name them."""
        for depth in itertools.count(2):
            self.keys(f"{LEVELPORT}{depth}\r")
            for keeper in (m for m in self.state.monsters if m.name == "shopkeeper"):
                taken = {monster.square for monster in self.state.monsters}
                goods = min(
                    (item for item in self.state.floor_items if item.square not in taken),
                    key=lambda item: grid.distance(
                        grid.square_at(*item.position), grid.square_at(*keeper.position)
                    ),
                )
                self.teleport(goods.square)
                return goods.name
        raise AssertionError

    def towards(self, square: int) -> str:
        """The key for a step to a neighbouring square."""
        here = self.state.hero.position
        return grid.KEYS[grid.square_at(*position_of(square)) - grid.square_at(*here)]

    def floor_beside(self, square: int) -> int:
        return next(at for at in around(square) if self.state.level.terrain[at] == Terrain.FLOOR)
