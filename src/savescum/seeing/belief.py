"""All that a player knows of one game, as a value."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import msgspec

from savescum.seeing import grid
from savescum.seeing.charting import Charted
from savescum.seeing.creatures import Creature
from savescum.seeing.inventory import Item, parse_item
from savescum.seeing.level import Level, without
from savescum.seeing.screen.display import Display
from savescum.seeing.screen.ending import Result
from savescum.seeing.screen.status import Afflictions, Status
from savescum.seeing.value import Value, keeping_the_last

NEAR = 5
_MOST_LEVELS = 128  # A dungeon has fewer, so only a confused player gets here.
_MOST_SETBACKS = 64
_RUT_TURNS, _FORGIVEN_AFTER = 150, 1000
_LEVITATION = "ring of levitation"


class Spell(NamedTuple):
    letter: str
    name: str
    level: int
    failure: int  # in percent


class Belief(Value, frozen=True):
    """Never changed, nor is anything in it. So to fork a belief is to keep a reference to it,
    and the next one shares every part that stayed the same.
    """

    # The hero.
    role: str = ""
    race: str = ""
    turn: int = 0
    hit_points: int = 0
    last_prayer: int | None = None
    reconciled: bool = False  # An offering has shown that it is not too soon for another.
    merit: int = 0  # a cautious estimate of the alignment record
    god_is_angry: bool = False
    unlucky_until: int = 0
    lycanthropy: bool = False
    punished: bool = False
    drained: bool = False  # of an attribute
    can_enhance: bool = False
    too_wide: bool = False  # to squeeze between two corners
    gains: tuple[str, ...] = ()  # the resistances and senses that came from meals
    spells: tuple[Spell, ...] = ()
    training: Mapping[str, str] = {}  # the level of each skill that is not restricted
    reviewed: tuple[int, int] | None = None  # the experience and armor when those two were read
    weak_since: int = 0
    fainting_since: int = 0
    last_gorged: int = -1000
    last_escorted: int = -1000  # by the guard of a vault
    last_attacked: int = -100
    last_hurt: int = -100
    last_wound: int = 0  # the hit points lost then
    last_shot_at: int = -100
    last_robbed: int = 0
    last_kill: int = 0
    last_haunted: int = -100  # by a ghost or a shade
    last_zap: int = -100
    last_held: int = -100  # in the grip of a creature or a trap
    holder: str = ""  # the name of that creature
    last_defied: int = -100  # by one who struck across a sound Elbereth
    defier: str = ""  # the name of that creature
    last_step: int = -100
    jostled_since: int = 0  # when the hero last had no peaceful creature beside it
    last_tune: int = -100
    last_saw_enemies: int = -100
    standoff_since: int = 0  # when they came into view, or a blow was last struck
    elbereth_turn: int = -100  # when it was last written
    elbereth: tuple[str, int] | None = None  # the level and square where it was last read
    pack: Mapping[str, str] = {}  # each letter's description, as last read
    bagged: tuple[str, ...] = ()  # the kind of each thing that the hero has put into a bag
    picks_up: bool = True  # as the option autopickup has it
    dud_wands: tuple[str, ...] = ()  # zapped to no known effect
    suspects: Mapping[str, tuple[str, ...]] = {}  # the kinds that an appearance can still be
    discovered: tuple[str, ...] = ()  # the scrolls that the game lists, by name or else by label
    tested: tuple[str, ...] = ()  # `engrave oak wand` and the like, which tell nothing twice
    deeds: tuple[str, ...] = ()  # see deeds.py
    pursuers: tuple[str, ...] = ()  # the summoned demon lords who have not been killed
    tainted: tuple[str, ...] = ()  # the relics whose curse showed at the ritual
    wishes: tuple[str, ...] = ()  # those granted
    result: Result = msgspec.field(default_factory=Result)

    # The dungeon.
    level: Level = Level()
    other_levels: Mapping[str, Level] = {}  # by key, the latest left last

    # This moment.
    display: Display = Display()
    charted: Charted = Charted()
    square: int = 0
    creatures: tuple[Creature, ...] = ()  # the nearest first
    apart: int = 0  # the squares of enemies who are asleep, behind rock, or bound to the water
    engulfed: bool = False
    afflictions: Afflictions | None = None  # from ^X, while the status line has no room for them
    messages: tuple[str, ...] = ()  # since the last action began

    # What only a look can settle: see fair/looking.py.
    oriented: bool = False  # False while it is not known which level this is
    unplaced: tuple[str, ...] = ()  # the messages that wait for that
    pack_changed: bool = True
    underfoot_unread: bool = False
    afflictions_unread: bool = False

    # What has been tried.
    # For an intent that failed or took no time: how often in a row, and on which turn last.
    setbacks: Mapping[str, tuple[int, int]] = {}
    # For an errand that was run again with nothing gained between: how often, and on which turn.
    ruts: Mapping[str, tuple[int, int]] = {}
    idle_intents: int = 0  # since a turn last passed

    @property
    def status(self) -> Status:
        """Only once status lines have been seen, as they have if the belief is oriented."""
        status, afflictions = self.display.status, self.afflictions
        assert status
        if afflictions and self.display.is_crowded:
            return status._replace(**afflictions._asdict())
        return status

    @property
    def levels(self) -> list[Level]:
        return [*self.other_levels.values(), self.level] if self.level.label else []

    @property
    def inventory(self) -> list[Item]:
        return [parse_item(text, letter) for letter, text in self.pack.items()]

    @property
    def underfoot(self) -> list[Item]:
        return [parse_item(text) for text in self.level.piles.get(self.square, ())]

    @property
    def on_elbereth(self) -> bool:
        return self.elbereth == (self.level.key, self.square)

    @property
    def is_sheltered(self) -> bool:
        return self.on_elbereth and self.level.heeds_elbereth

    @property
    def floats(self) -> bool:
        """By a ring, which does not wear off as a potion does."""
        return "Lev" in self.status.conditions and any(
            item.worn and _LEVITATION in (item.name, *self.suspects.get(item.appearance, ()))
            for item in self.inventory
        )

    def carried(self, *names: str) -> Item | None:
        """The first item in the pack of one of these kinds."""
        return next((item for item in self.inventory if item.name in names), None)

    def threats(self, within: int = NEAR) -> list[Creature]:
        if not self.creatures:
            return []
        armed = _armed(self.creatures, self.square)
        return [c for steps, c in armed if steps <= within and not self.apart >> c.square & 1]

    def creature_at(self, square: int) -> Creature | None:
        return next((creature for creature in self.creatures if creature.square == square), None)

    def entering(self, level: Level) -> Self:
        known = self.replace(level=self.level.replace(left_on=self.turn)).levels
        others = [other for other in known if other.key != level.key][1 - _MOST_LEVELS :]
        return self.replace(
            level=level.replace(enemies=0, shot_on=0),
            other_levels={other.key: other for other in others},
            charted=Charted(),
            creatures=(),
            last_shot_at=self.last_shot_at if level.key == self.level.key else -100,
        )

    def disoriented(self) -> Self:
        """After keys whose effect is not known."""
        display = self.display.replace(command="")
        return self.replace(display=display, oriented=False, unplaced=(), pack_changed=True)

    def doubting_the_peaceful(self) -> Self:
        """One of them may have turned hostile, so the game will be asked again."""
        doubted = (
            c._replace(description="") if c.attitude == "peaceful" else c for c in self.creatures
        )
        return self.replace(creatures=tuple(doubted))

    def having_tried(self, intent: str, took_time: bool, failed: bool) -> Self:
        setbacks = without(self.setbacks, intent)
        # A fast hero may act twice in a turn.
        if failed or (not took_time and self.idle_intents):
            count, turn = self.setbacks.get(intent, (0, 0))
            count *= self.turn - turn < _FORGIVEN_AFTER
            setbacks = dict([*setbacks.items(), (intent, (count + 1, self.turn))][-_MOST_SETBACKS:])
        return self.replace(
            setbacks=setbacks, idle_intents=0 if took_time else self.idle_intents + 1
        )

    def having_run(self, errand: str) -> Self:
        """One that ought to need no repeating."""
        count, turn = self.ruts.get(errand, (0, 0))
        is_again = self.turn - turn <= _RUT_TURNS * count and turn >= self.last_kill
        ruts = [*without(self.ruts, errand).items(), (errand, (1 + count * is_again, self.turn))]
        return self.replace(ruts=dict(ruts[-_MOST_SETBACKS:]))


@keeping_the_last
def _armed(creatures: tuple[Creature, ...], hero: int) -> list[tuple[int, Creature]]:
    return [(grid.distance(hero, c.square), c) for c in creatures if c.is_threat]
