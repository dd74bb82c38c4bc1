"""What a rule is given."""

import functools
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

from savescum.fair import guards, paths
from savescum.fair.intents import Decision
from savescum.fair.interrupts import appetite
from savescum.fair.policy.packing import Packing, is_cursed, is_talisman, nutrition_of, packing_of
from savescum.nethack.heroes import prayer_odds
from savescum.seeing import deeds, grid
from savescum.seeing.atlas import Plan, plan_of
from savescum.seeing.belief import Belief
from savescum.seeing.identities import inferred_pack
from savescum.seeing.inventory import Item
from savescum.seeing.level import GEHENNOM, Level
from savescum.seeing.screen.symbols import Terrain
from savescum.seeing.value import keeping_the_last

# The odds reach this after 500 turns, and then hardly rise for 400 more.
FAIR_PRAYER_ODDS = 0.87
_LONGEST_SULK = 400
_RUT, _SULK_A_RUT = 4, 50
_LONGEST_STANDOFF, _GRIP_TURNS = 30, 6

_Answer = TypeVar("_Answer")


class Outlook:
    """A belief and the policy's settings, with what most rules want to know of them."""

    def __init__(self, belief: Belief, settings: Mapping[str, float]) -> None:
        self.belief, self.settings = belief, settings
        self.status, self.level, self.here = belief.status, belief.level, belief.square
        self.health = self.status.hp / max(1, self.status.max_hp)
        self.hunger = appetite(self.status)
        self.threats = belief.threats()
        self.adjacent = belief.threats(1)
        self._reachable: dict[int, int] = {}
        self.answers: dict[object, Any] = {}  # see `asked_often`

    @functools.cached_property
    def pack(self) -> list[Item]:
        return list(inferred_pack(self.belief))

    @functools.cached_property
    def packing(self) -> Packing:
        return packing_of(self.belief)

    @functools.cached_property
    def larder(self) -> int:
        """The nutrition in the pack."""
        return sum(nutrition_of(item) * item.count for item in self.pack if item.group == "food")

    @functools.cached_property
    def plan(self) -> Plan:
        return plan_of(self.belief, self.level)

    def level_named(self, *names: str) -> Level | None:
        """Among those that have been recognised."""
        return next(
            (it for it in self.belief.levels if plan_of(self.belief, it).name in names), None
        )

    @property
    def easy(self) -> int:
        """The squares that can be crossed with no fuss."""
        return self._passable[paths.EASY]

    @functools.cached_property
    def has_talisman(self) -> bool:
        return any(map(is_talisman, self.having("crystal ball", "skeleton key")))

    @functools.cached_property
    def resists(self) -> frozenset[str]:
        is_guarded = any(item.wielded and "Excalibur" in item.text for item in self.pack)
        return guards.resistances(self.belief) | ({"level drain"} if is_guarded else set())

    @functools.cached_property
    def prayer_odds(self) -> float:
        """That a prayer in major trouble would be heard."""
        belief = self.belief
        if belief.god_is_angry or belief.merit < 0 or self.level.branch == GEHENNOM:
            return 0
        if self.level.terrain[self.here] == Terrain.ALTAR or self.since(belief.unlucky_until) < 0:
            return 0
        if belief.reconciled:
            return 1
        if belief.last_prayer is None:
            # With no merit at all, it is ignored half the time (pray.c: pleased).
            return (self.status.turn >= guards.FIRST_PRAYER_TURN) * (1 if belief.merit else 0.6)
        return prayer_odds(self.since(belief.last_prayer))

    @property
    def is_patient(self) -> bool:
        """Enemies who have been in view for long, with no blow struck, are not coming."""
        longest = _LONGEST_STANDOFF * (2 if self.level.haunted else 1)
        return self.since(self.belief.standoff_since) < longest

    @property
    def is_hurried(self) -> bool:
        """Once the Wizard is disturbed, he returns for as long as the game lasts."""
        return deeds.held(deeds.BOOK) in self.belief.deeds

    @property
    def is_held(self) -> bool:
        held = self.belief.last_held
        return self.belief.engulfed or (
            self.since(held) < _GRIP_TURNS and held >= self.belief.last_kill
        )

    @property
    def is_watched(self) -> bool:
        return any(c.attitude == "peaceful" for c in self.belief.creatures)

    def since(self, turn: int) -> int:
        return self.status.turn - turn

    def having(self, *names: str) -> list[Item]:
        """The items of these kinds, in that order, less wands that are known to be spent."""
        usable = self._usable
        if usable.keys().isdisjoint(names):
            return []
        return [item for name in names for item in usable.get(name, ())]

    @property
    def unknown_wands(self) -> list[Item]:
        return [item for item in self.having("") if item.group == "wand"]

    @property
    def horns(self) -> list[Item]:
        return [horn for horn in self.having("unicorn horn") if not is_cursed(horn)]

    def reaches(self, goals: int, fuss: int = paths.DESPERATE) -> bool:
        return bool(goals) and any(goals & self.reachable(less) for less in range(fuss + 1))

    def steps_to(self, goals: int) -> int | None:
        """By an easy way."""
        return next(
            (steps for steps, ring in enumerate(self._rings(paths.EASY)) if ring & goals), None
        )

    def is_worth_trying(self, decision: Decision) -> bool:
        """An intent that came to nothing waits twice as long each time, and a rut is left."""
        intent = str(decision.intent)
        count, turn = self.belief.ruts.get(decision.intent.as_errand(self.here), (0, 0))
        if count >= _RUT and self.since(turn) < _SULK_A_RUT * count:
            return False
        count, turn = self.belief.setbacks.get(intent, (0, 0))
        return not count or self.status.turn - turn >= min(_LONGEST_SULK, 1 << min(count - 1, 10))

    def reachable(self, fuss: int) -> int:
        if fuss not in self._reachable:
            self._reachable[fuss] = functools.reduce(operator.or_, self._rings(fuss))
        return self._reachable[fuss]

    def _rings(self, fuss: int) -> tuple[int, ...]:
        return grid.all_rings(self.here, self._passable[fuss], *self._corners)

    @functools.cached_property
    def _usable(self) -> dict[str, list[Item]]:
        return _by_name(inferred_pack(self.belief), self.belief.dud_wands)

    @functools.cached_property
    def _corners(self) -> tuple[int, int | None]:
        return paths.corners(self.belief)

    @functools.cached_property
    def _passable(self) -> list[int]:
        return list(paths.passable(self.belief))


@keeping_the_last
def _by_name(pack: tuple[Item, ...], duds: tuple[str, ...]) -> dict[str, list[Item]]:
    usable: dict[str, list[Item]] = {}
    for item in pack:
        if item.text not in duds:
            usable.setdefault(item.name, []).append(item)
    return usable


def asked_often(question: Callable[[Outlook], _Answer]) -> Callable[[Outlook], _Answer]:
    """It is worked out once for a decision, so the answer must not be changed."""

    @functools.wraps(question)
    def answer(now: Outlook) -> _Answer:
        if question not in now.answers:
            now.answers[question] = question(now)
        return cast("_Answer", now.answers[question])

    return answer


# A rule offers decisions, the best first, or none.
Decisions = Iterator[Decision]
Rule = Callable[[Outlook], Decisions]
