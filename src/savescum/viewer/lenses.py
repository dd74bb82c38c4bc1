"""What the page can tell of a moment: from the game's memory, or from its screen alone."""

import functools
from typing import TYPE_CHECKING, Any, Protocol

from savescum.engine.builds import Sight
from savescum.engine.reads import Terminal
from savescum.engine.views import Item, State
from savescum.runs.run import Run
from savescum.viewer.milestones import Arrivals, Mark, MilestoneWatch
from savescum.viewer.retouching import retouched
from savescum.viewer.wording import hero_name, place_name

if TYPE_CHECKING:
    from savescum.engine.hosted import Hosted, Shown


class Lens(Protocol):
    game: str
    hero: str
    home: str  # the place where a game begins

    def terminal(self, state: Any) -> Terminal: ...
    def inventory(self, state: Any) -> tuple[Item, ...]: ...
    def place(self, state: Any) -> str: ...

    def watch(self, keys: int, state: Any) -> None:
        """Is shown the moments of the run in order."""

    def marks(self) -> list[Mark]: ...


def lens_for(run: Run, start: Sight, tails: frozenset[bytes]) -> Lens:
    if isinstance(start, State):
        return _MemoryLens(run, start, tails)
    from savescum.engine.hosted import Shown

    assert isinstance(start, Shown)
    return _ScreenLens(start.build, run)


class _MemoryLens:
    game = "NetHack 3.6.7"

    def __init__(self, run: Run, start: State, tails: frozenset[bytes]) -> None:
        self.hero, self.home = hero_name(run.character), start.dungeon.branches[0].name
        self._tails = tails
        self._place_of = functools.cache(functools.partial(place_name, start.dungeon))
        self._arrivals = Arrivals(self.place(start), start.hero.depth)
        self._milestones = MilestoneWatch(run, start)

    def terminal(self, state: State) -> Terminal:
        return retouched(state, self._tails)

    def inventory(self, state: State) -> tuple[Item, ...]:
        return state.inventory

    def place(self, state: State) -> str:
        return self._place_of(state.hero.level)

    def watch(self, keys: int, state: State) -> None:
        self._milestones.see(keys, state)
        self._arrivals.see(keys, self.place(state), state.hero.depth)

    def marks(self) -> list[Mark]:
        return self._milestones.marks(self._arrivals)


class _ScreenLens:
    home = "The dungeon"

    def __init__(self, build: "Hosted", run: Run) -> None:
        self.game, self.hero = run.game, build.hero_name(run)
        self._arrivals = Arrivals(self.home, 1)

    def terminal(self, state: "Shown") -> Terminal:
        return state.terminal

    def inventory(self, state: "Shown") -> tuple[Item, ...]:
        return ()

    def place(self, state: "Shown") -> str:
        return state.hero.place or self.home

    def watch(self, keys: int, state: "Shown") -> None:
        self._arrivals.see(keys, self.place(state), state.hero.depth)

    def marks(self) -> list[Mark]:
        return self._arrivals.marks
