"""Who is who among the letters on the map, followed from one screen to the next."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from savescum.nethack.monsters import NORMAL_SPEED, Species, species_drawn_as, species_in
from savescum.seeing import grid
from savescum.seeing.screen.symbols import DARK_GRAY
from savescum.seeing.terminal import INVERSE

_FARTHEST_MOVE, _CRAWLING = 3, 3
UNSEEN = "unseen creature"
# Gray and white: a letter of any other colour is no statue.
STONE_COLORS = (7, 15)
_RACES = frozenset(("human", "elf", "dwarf", "gnome", "orc"))
_WON_OVER = frozenset(("always peaceful", "domestic", "demon", "unique"))
RIDERS = ("Death", "Famine", "Pestilence")


class Creature(NamedTuple):
    square: int
    symbol: str
    color: int
    species: Species | None  # a guess from the symbol, until the game is asked
    attitude: str  # `tame`, `peaceful`, `hostile` or `unknown`
    description: str = ""  # the game's answer, or what `presumed` expects it to be
    has_moved: bool = False
    defies: bool = False  # Elbereth, as one who is blind does, or an unseen human

    @property
    def name(self) -> str:
        if self.symbol == "I":
            return UNSEEN
        return self.species.name if self.species else "creature"

    @property
    def speed(self) -> int:
        return self.species.speed if self.species else NORMAL_SPEED

    @property
    def is_friendly(self) -> bool:
        return self.attitude in ("tame", "peaceful")

    @property
    def is_threat(self) -> bool:
        """It may come and attack, as a mold, a floating eye or a mimic in disguise will not."""
        is_armed = bool(self.species.active_attacks) if self.species else self.symbol != "]"
        return is_armed and not self.is_friendly

    @property
    def is_escort(self) -> bool:
        return self.attitude == "peaceful" and self.name == "guard"

    @property
    def keeps_a_temple(self) -> bool:
        return self.description.startswith(("peaceful priest of", "peaceful priestess of"))

    @property
    def is_master(self) -> bool:
        """One of a kind who covets, as a nemesis, Vlad and the Wizard do."""
        return bool(self.species and {"unique", "covetous"} <= self.species.traits)

    @property
    def stays_put(self) -> bool:
        """Nymphs and leprechauns are made asleep (makemon.c: makemon)."""
        is_asleep = self.symbol in "nl" and not self.has_moved
        is_rooted = not self.species.speed if self.species else self.symbol in "]~"
        return self.attitude == "hostile" and (is_asleep or is_rooted or not self.is_threat)

    @property
    def is_active(self) -> bool:
        """Known for an enemy, awake, and fast enough to matter."""
        is_fast = bool(self.species and self.species.speed > _CRAWLING)
        return self.attitude == "hostile" and is_fast and not self.stays_put

    @property
    def respects_elbereth(self) -> bool:
        # monmove.c: onscary
        return not (self.defies or self.symbol in "@A" or self.name in ("minotaur", *RIDERS))

    @property
    def is_were(self) -> bool:
        return bool(self.species and "were" in self.species.traits)

    @property
    def label(self) -> str:
        return f"{self.name} at {grid.label(self.square)}"

    def described(self, description: str) -> "Creature":
        first = description.removeprefix("tail of ").removeprefix("a ").partition(" ")[0]
        # A shopkeeper goes by a name alone (do_name.c: x_monnam).
        is_named = self.symbol == "@" and description.rpartition(" ")[2].istitle()
        guess = species_in("shopkeeper") if is_named else self.species
        return self._replace(
            species=species_in(description, self.symbol) or guess,
            attitude=first if first in ("tame", "peaceful") else "hostile",
            description=description,
        )


def follow(
    before: Iterable[Creature], squares: Iterable[int], text: str, colors: bytes
) -> list[Creature]:
    """The creatures on these squares, each known if it can only be one that was known before."""
    known_by_looks: dict[tuple[str, int], list[Creature]] = {}
    for creature in before:
        if creature.description:
            known_by_looks.setdefault((creature.symbol, creature.color), []).append(creature)
    creatures = []
    for square in squares:
        symbol, color = text[square], colors[square]
        unclaimed = known_by_looks.get((symbol, color), [])
        alike = [c for c in unclaimed if grid.distance(c.square, square) <= _FARTHEST_MOVE]
        if alike and all(other.description == alike[0].description for other in alike):
            known = next((other for other in alike if other.square == square), alike[0])
            unclaimed.remove(known)
            moved = known.square != square
            creatures.append(known._replace(square=square, has_moved=True) if moved else known)
        else:
            creatures.append(_guess(square, symbol, color))
    return creatures


def newcomers(before: Iterable[Creature], now: Iterable[Creature]) -> list[Creature]:
    """Those of `now` that are left once each of `before` has claimed its nearest likeness."""
    left = list(now)
    for old in before:
        if alike := [new for new in left if (new.symbol, new.color) == (old.symbol, old.color)]:
            left.remove(min(alike, key=lambda new: grid.distance(new.square, old.square)))
    return left


def presumed(creature: Creature, alignment: str | None) -> Creature:
    """One of a species that is always made hostile. A change of form could make this wrong."""
    if creature.attitude == "unknown" and _is_enemy(creature.symbol, creature.color, alignment):
        return creature._replace(attitude="hostile", description=creature.name)
    return creature


@functools.cache
def _is_enemy(symbol: str, color: int, alignment: str | None) -> bool:
    """makemon.c: peace_minded"""
    alike = species_drawn_as(symbol, color)
    if len(alike) != 1 or color in STONE_COLORS or symbol == "@":
        return False
    traits, leaning = alike[0].traits, alike[0].alignment
    creed = "Lawful" if leaning > 0 else "Chaotic" if leaning < 0 else "Neutral"
    is_foreign = alignment not in (None, creed) and not traits & _RACES
    return ("always hostile" in traits or is_foreign) and not traits & _WON_OVER


def _guess(square: int, symbol: str, color: int) -> Creature:
    hue = color % INVERSE
    alike = species_drawn_as(symbol, 0 if hue == DARK_GRAY else hue)
    # Only enemies are warned of (display.c: display_warning).
    attitude = "tame" if color >= INVERSE else "hostile" if symbol.isdigit() else "unknown"
    return Creature(square, symbol, color, alike[0] if alike else None, attitude)
