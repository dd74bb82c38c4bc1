"""Which steps toward a win a game has taken, by its hidden state. No bot sees any of this."""

from collections.abc import Collection, Iterator

from savescum.arena.steps import START, STEPS
from savescum.engine.machine import Machine, Snapshot, back_out
from savescum.engine.reads import xlogfile_of
from savescum.engine.views import Deed, State, Trouble
from savescum.engine.views.gauges import Gauge, read_gauge
from savescum.engine.views.items import WIELDED
from savescum.nethack import xlogfile

# A look costs as much as a few actions, and what is worth counting lasts longer than this.
TURNS_BETWEEN_LOOKS = 20

_ARMOR_CLASSES = (3, 0, -5, -10, -20)
# prop.h: prop_types
_PROPERTIES = {
    "fire": 1, "cold": 2, "sleep": 3, "disintegration": 4, "shock": 5, "poison": 6, "magic": 12,
    "telepathy": 30, "speed": 63, "reflection": 64, "free-action": 65,
}  # fmt: skip
# Anyone can make these, by naming an elven blade (do_name.c: oname).
_HOMEMADE = ("Sting", "Orcrist")
# dat/dungeon.def
_PLACES = {
    "minetown": "minetn", "mines-end": "minend", "sokoban": "soko4", "quest-home": "-strt",
    "castle": "castle",
}  # fmt: skip
# In the order of their bits (topten.c: encodeachieve).
_ACHIEVEMENTS = (
    "bell", "gehennom", "candelabrum", "book", "invocation", "amulet", "planes", "astral",
    "ascension", "luckstone", "sokoban-prize", "medusa",
)  # fmt: skip
_QUIT = b"\xf1y"  # Meta-q, which needs no Enter


class Judge:
    """Of one game. What the hero is born with is no step."""

    def __init__(self, start: Snapshot) -> None:
        # A game that has ended no longer has its dungeon.
        self._special_levels = State(start).dungeon.special_levels
        self._inborn = set(_held(start))
        self._taken = {START}

    def look(self, snapshot: Snapshot) -> None:
        self._taken.update(_held(snapshot))

    def steps(self, last: Snapshot, levels: Collection[int]) -> list[str]:
        """`levels` are all that the hero has been on, numbered as in `Hero.level`."""
        self.look(last)
        visited = [name for name, level in self._special_levels.items() if level in levels]
        places = (step for step, end in _PLACES.items() if any(n.endswith(end) for n in visited))
        taken = self._taken.union(places, _achieved(last)) - self._inborn
        return [name for name in STEPS if name in taken]


def _held(snapshot: Snapshot) -> Iterator[str]:
    state = State(snapshot)
    if state.hero.deeds & Deed.GOT_QUEST:
        yield "quest"
    if state.hero.troubles & Trouble.POLYMORPHED:
        return  # What a borrowed form has will go with it.
    yield from (f"ac{most}" for most in _ARMOR_CLASSES if state.hero.armor_class <= most)
    for name, number in _PROPERTIES.items():
        has_it = read_gauge(snapshot, Gauge.PROPERTY, number)
        if has_it and not read_gauge(snapshot, Gauge.TIMED_PROPERTY, number):
            yield name
    for item in state.inventory:
        if item.worn & WIELDED and item.artifact not in (None, *_HOMEMADE):
            yield "artifact"


def _achieved(last: Snapshot) -> Iterator[str]:
    """NetHack logs these only when a game ends, so a copy of one that goes on is given up."""
    if not (log := xlogfile_of(last)):
        copy = Machine(last)
        if back_out(copy):
            copy.press(_QUIT)
            back_out(copy)
        log = xlogfile_of(copy.snapshot())
    bits = int(xlogfile.parse(log).get("achieve", "0"), 16)
    return (name for bit, name in enumerate(_ACHIEVEMENTS) if bits >> bit & 1)
